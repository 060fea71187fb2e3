"""Sharing a long run of multiplications among threads, which works as the curve library releases the GIL."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from itertools import starmap
from typing import TYPE_CHECKING, TypeVar, TypeVarTuple

if TYPE_CHECKING:
    from concurrent.futures import Executor

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
MOST_THREADS = 4  # by then, what is left of a check is mostly Python
SMALLEST_SHARE = 20  # calls; fewer do not repay waking a thread

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")


def spread(work: Callable[[*Arguments], T], calls: Sequence[tuple[*Arguments]]) -> list[T]:
    """As `list(starmap(work, calls))`.

    Give it the library's own function. With any Python around that, the threads fight over the GIL.
    """
    threads = min(CORES, MOST_THREADS, len(calls) // SMALLEST_SHARE)
    if threads < 2:
        return list(starmap(work, calls))
    size = -(-len(calls) // threads)
    mine, *others = (starmap(work, calls[at : at + size]) for at in range(0, len(calls), size))
    promised = [helpers().submit(lambda share: list(share), share) for share in others]
    return [*mine, *(result for share in promised for result in share.result())]


@cache
def helpers() -> "Executor":
    from concurrent.futures import ThreadPoolExecutor  # slow to import

    return ThreadPoolExecutor(MOST_THREADS - 1, thread_name_prefix="curve")
