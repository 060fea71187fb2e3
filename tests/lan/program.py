"""A running program, and ways to wait for what it does."""

import re
import signal
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

PATIENCE = 150.0  # seconds; only a failing test waits this long

T = TypeVar("T")


def wait_until(happened: Callable[[], T | None], what: str, patience: float = PATIENCE) -> T:
    """The first true value of `happened`."""
    deadline = time.monotonic() + patience
    while not (result := happened()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.02)
    return result


class Program:
    """Its output goes to files, so it never blocks on a reader."""

    def __init__(self, command: list[str], env: dict[str, str], stem: Path) -> None:
        self.name = stem.name
        self._out, self._err = stem.with_suffix(".out"), stem.with_suffix(".err")
        self._read_to = 0
        with self._out.open("wb") as out, self._err.open("wb") as err:
            self.process = subprocess.Popen(
                command, env=env, stdin=subprocess.PIPE, stdout=out, stderr=err, bufsize=0
            )

    @property
    def output(self) -> str:
        return self._out.read_text("utf-8", "replace")

    @property
    def errors(self) -> str:
        return self._err.read_text("utf-8", "replace")

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    def expect(self, pattern: str) -> re.Match[str]:
        """Wait for `pattern` in the output that follows the last match."""

        def search() -> re.Match[str] | None:
            was_running = self.running
            match = re.compile(pattern).search(self.output, self._read_to)
            if not match and not was_running:
                raise AssertionError(f"{self.name} ended without saying {pattern!r}")
            return match

        match = wait_until(search, f"{self.name} to say {pattern!r}")
        self._read_to = match.end()
        return match

    def skip_output(self) -> None:
        """Let `expect` see only what is said from now on."""
        self._read_to = len(self.output)

    def type(self, line: str) -> None:
        assert self.process.stdin
        self.process.stdin.write(line.encode() + b"\n")

    def wait(self, patience: float = PATIENCE) -> int:
        return self.process.wait(patience)

    def freeze(self) -> None:
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self.process.send_signal(signal.SIGCONT)

    def kill(self) -> None:
        """As `kill -9`."""
        self.process.kill()
        self.process.wait()
        assert self.process.stdin
        self.process.stdin.close()

    def report(self) -> str:
        last = "\n".join(self.output.splitlines()[-25:])
        return f"--- {self.name} (exit {self.process.poll()})\n{last}\n{self.errors}"
