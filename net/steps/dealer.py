"""The high-card draw for the first dealer, from nonces that everyone committed to beforehand."""

from collections.abc import Iterable, Sequence

from eights.engine.cards import Card, highest
from eights.net.codec import digest
from eights.net.steps.state import DealerDraw

_PACK = range(52)


def commitment(table: bytes, peer: int, nonce: bytes) -> bytes:
    return digest("dealer commitment", table, bytes([peer]), nonce)


def draw_for_dealer(table: bytes, nonces: Iterable[bytes], seats: Sequence[int]) -> tuple[int, DealerDraw]:
    seed = digest("dealer seed", table, *nonces)
    rounds: list[tuple[tuple[int, Card], ...]] = []
    while len(seats) > 1:
        number = len(rounds).to_bytes(4)
        # Sorting by hash orders the pack with no modulo, and so with no bias.
        pack = sorted(_PACK, key=lambda card: digest("dealer card", seed, number, bytes([card])))
        drawn = tuple(zip(seats, pack, strict=False))
        seats = highest(drawn)
        rounds.append(drawn)
    return seats[0], tuple(rounds)
