"""Measure eights against its speed targets. docs/performance.md gives the method; --help, the options."""

import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.platform == "linux":
        sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
        from scripts.benchmarks.main import main

        sys.exit(main())
    sys.exit("The benchmarks need Linux, for its network namespaces and /proc.")
