"""`python -m eights.client` is the `eights` command."""

import sys

from eights.client.cli import main

if __name__ == "__main__":
    sys.exit(main())
