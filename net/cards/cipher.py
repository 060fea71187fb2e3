"""Cards as points, and ElGamal ciphertexts of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from eights.engine.cards import CARD_COUNT, Card
from eights.net.cards.group import IDENTITY, G, Point, hash_to_point, times, total


@cache
def card_point(card: Card) -> Point:
    """Each is hashed to the curve on its own: a known relation between them would let claims lie."""
    return hash_to_point("card", card)


def card_at(point: Point) -> Card | None:
    return _cards_by_point().get(point)


@cache
def _cards_by_point() -> dict[Point, Card]:
    return {card_point(card): card for card in range(CARD_COUNT)}


@dataclass(frozen=True, slots=True)
class Cipher:
    """(r·G, M + r·X): the card M, or a sum of cards, under the key X."""

    a: Point
    d: Point

    def __add__(self, other: "Cipher") -> "Cipher":
        return Cipher(self.a + other.a, self.d + other.d)

    def __sub__(self, other: "Cipher") -> "Cipher":
        return Cipher(self.a - other.a, self.d - other.d)

    def strip(self, tokens: Iterable[Point]) -> "Cipher":
        """The same cards, no longer under the keys that made these tokens."""
        return Cipher(self.a, self.d - total(tokens))

    def without(self, cards: Iterable[Card]) -> "Cipher":
        return self.strip(map(card_point, cards))

    def open(self, secret: int) -> Card | None:
        """The card, if this is one card under that key alone."""
        return card_at(self.d - times(secret, self.a))


ZERO = Cipher(IDENTITY, IDENTITY)


def face_down(cards: Sequence[Card], key: Point) -> tuple[Cipher, ...]:
    """The cards under `key`, ready to be shuffled. Until then, anyone can tell which is which."""
    return tuple(Cipher(G, card_point(card) + key) for card in cards)
