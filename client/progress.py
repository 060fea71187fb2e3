"""A progress bar on standard error, for a terminal, once the job has turned out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

WIDTH = 30
FIRST_SECONDS = 0.5
EVERY_SECONDS = 0.1


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    done, shown = 0, ""
    due = time.monotonic() + FIRST_SECONDS

    def advance(size: int) -> None:
        nonlocal done, shown, due
        done += size
        if time.monotonic() >= due:
            due, part = time.monotonic() + EVERY_SECONDS, min(1.0, done / total)
            shown = f"{label} [{'#' * int(part * WIDTH):.<{WIDTH}}] {part:4.0%}"
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield advance if total and sys.stderr.isatty() else lambda size: None
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
