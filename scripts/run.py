"""Set up a private environment in .venv, from the lock file, and then play, test or check in it.

python scripts/run.py play [ARGUMENTS]    run `eights`
python scripts/run.py test [ARGUMENTS]    run the tests
python scripts/run.py check               run ruff, and strict mypy for each platform
python scripts/run.py bench [ARGUMENTS]   run the benchmarks, beside the peers that they compare with
"""

import hashlib
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
LOCK = ROOT / "scripts/requirements.lock"
EXTRAS = {"play": "", "test": "[dev]", "check": "[dev]", "bench": "[bench]"}


def install(extra: str) -> None:
    wanted = hashlib.sha256(LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + extra.encode())
    done = ENVIRONMENT / f"installed-{wanted.hexdigest()[:16]}"
    if done.exists():
        return
    print("Setting up .venv; this happens once.", file=sys.stderr)
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
        pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "--constraint", str(LOCK), "--editable", f".{extra}"], cwd=ROOT, check=True)
    except subprocess.CalledProcessError:
        sys.exit("Setting up failed, for the reason above. Mend that, then run the same command again.")
    done.touch()


def check() -> int:
    mypy = (["mypy", "--platform", platform] for platform in ("linux", "darwin", "win32"))
    tools = [["ruff", "check"], ["ruff", "format", "--check"], *mypy]
    return max(subprocess.call([PYTHON, "-m", *tool], cwd=ROOT) for tool in tools)


def main() -> int:
    task, *arguments = sys.argv[1:] or [""]
    if task not in EXTRAS:
        sys.exit(__doc__)
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        sys.exit("eights needs Python 3.11 or later. Install one, and run this command with it.")
    install(EXTRAS[task])
    if task == "check":
        return check()
    if task == "test":
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *arguments], cwd=ROOT)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the program, which gets it too
    program = ["-m", "eights.client"] if task == "play" else [str(ROOT / "scripts/bench.py")]
    return subprocess.call([PYTHON, *program, *arguments])


if __name__ == "__main__":
    sys.exit(main())
