"""A measured row, the unit that it is measured in, and the ways to print it."""

import math
import operator
import os
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import pairwise
from statistics import mean, median
from typing import Literal, NamedTuple

from btclib_secp256k1.keys import pubkey_tweak_mul

from eights.net.cards.group import G

BEST_PEER_DEAL = 21_000  # mul: geometryxyz/mental-poker, in Rust, which cannot be run from here
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge}


class Target(NamedTuple):
    sign: Literal["<", "<=", ">="]
    bound: float


class Row(NamedTuple):
    what: str
    value: float | None  # None if it was skipped
    unit: str = ""
    target: Target | None = None
    detail: str = ""

    @property
    def verdict(self) -> str:
        if self.value is None:
            return "skipped"
        if self.target is None:
            return ""
        return "met" if _COMPARISONS[self.target.sign](self.value, self.target.bound) else "missed"

    def cells(self) -> list[str]:
        measured = "" if self.value is None else f"{number(self.value)} {self.unit}"
        target = f"{self.target.sign} {number(self.target.bound)}" if self.target else ""
        return [self.what, measured, target, self.verdict, self.detail]

    def as_text(self) -> str:
        return "  {:<58} {:>16}  {:<10} {:<7} {}".format(*self.cells()).rstrip()

    def as_data(self) -> dict[str, object]:
        return self._asdict() | {"target": self.target and self.target._asdict(), "verdict": self.verdict}


def markdown(rows: Iterable[Row]) -> str:
    lines = [["what", "measured", "target", "verdict", "detail"], ["---", "--:", "--:", "---", "---"]]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [*lines, *map(Row.cells, rows)])


def mul() -> float:
    """The seconds of one multiplication on the curve, as this machine is now."""
    point, scalar = bytes(G), secrets.randbits(255)

    def batch() -> float:
        started = time.thread_time()
        for _ in range(100):
            pubkey_tweak_mul(point, scalar)
        return (time.thread_time() - started) / 100

    return median(batch() for _ in range(15))


@contextmanager
def one_core() -> Iterator[None]:
    """For all of this process's threads, and whatever they start meanwhile."""

    def allow(cores: Iterable[int]) -> None:
        for thread in os.listdir("/proc/self/task"):
            os.sched_setaffinity(int(thread), cores)

    every = os.sched_getaffinity(0)
    allow([min(every)])
    try:
        yield
    finally:
        allow(every)


def in_mul(what: str, measure: Callable[[], float], runs: int, target: Target | None = None) -> Row:
    """A machine's speed wanders, so each run's seconds are divided by a unit timed just before and after."""
    units, seconds = [mul()], []
    for _ in range(runs):
        seconds.append(measure())
        units.append(mul())
    ratios = (took / mean(around) for took, around in zip(seconds, pairwise(units), strict=True))
    return Row(what, median(ratios), "mul", target, spread(seconds))


def ratio(what: str, above: Row, below: Row, target: Target | None = None) -> Row:
    assert above.value and below.value
    return Row(what, above.value / below.value, "x", target)


def spread(seconds: Sequence[float]) -> str:
    if len(seconds) == 1:
        return duration(seconds[0])
    low, high = duration(min(seconds)), duration(max(seconds))
    return f"{duration(median(seconds))} (median of {len(seconds)}, {low} to {high})"


def percentile(samples: Sequence[float], percent: int) -> float:
    """By nearest rank, so that it is a value that was really seen."""
    return sorted(samples)[math.ceil(len(samples) * percent / 100) - 1]


def duration(seconds: float) -> str:
    return f"{number(seconds * 1000)} ms" if seconds < 1 else f"{number(seconds)} s"


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def not_installed(what: str, *modules: str) -> Row | None:
    """The row that stands in for a comparison whose peer is missing."""
    missing = [module for module in modules if find_spec(module) is None]
    return (
        Row(what, None, detail=f"needs {', '.join(missing)}: install the `bench` extra") if missing else None
    )
