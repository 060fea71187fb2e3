"""Verifying many proofs as one sum."""

import secrets
from collections.abc import Callable, Iterable, Iterator

from eights.net.cards.group import Term, public_sum

WEIGHT_BITS = 128

Equation = list[Term]  # holds if its terms add up to the identity
Check = Callable[[], list[Equation]]  # a proof's equations, not worked out until they are wanted


def all_hold(checks: Iterable[Check]) -> bool:
    """Whether every equation of every check holds. A false one slips through once in 2**128 calls."""
    return public_sum(_weighted(checks)).is_identity


def _weighted(checks: Iterable[Check]) -> Iterator[Term]:
    for check in checks:
        for equation in check():
            # Drawn after the proofs are fixed, so that nobody can make two errors cancel.
            weight = secrets.randbits(WEIGHT_BITS) + 1
            yield from [(weight * scalar, point) for scalar, point in equation]
