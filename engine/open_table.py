"""A hand played with real cards and no secrets, for simulation and for bots that think ahead."""

from collections.abc import Iterable
from random import Random

from eights.engine.cards import Card, cards_in
from eights.engine.hand import Hand, Need
from eights.engine.moves import IllegalMove, Move, Play
from eights.engine.record import LeaveReason
from eights.engine.view import SeatView

_DRAW, _MOVE = Need.DRAW, Need.MOVE  # on Python 3.11, looking up a member is slow enough to show


class OpenTable:
    """Between calls, its hand is waiting for a move or is over."""

    def __init__(self, hand: Hand, held: list[int], stock: list[Card], rng: Random) -> None:
        self.hand = hand
        self.held = held  # a mask for each seat
        self.stock = stock  # top last
        self.rng = rng
        self.drawn: Card | None = None
        self.received: list[list[Card]] = [[] for _ in held]
        self._serve()

    @classmethod
    def deal(cls, hand: Hand, rng: Random) -> "OpenTable":
        return cls(hand, [0] * hand.pack.seats, shuffled(hand.pack.in_order, rng), rng)

    def view(self) -> SeatView:
        """What the seat whose turn it is knows."""
        hand = self.hand
        # This skips NamedTuple's constructor, which is written in Python and slow.
        return tuple.__new__(
            SeatView, (hand, hand.turn, self.held[hand.turn], self.drawn if hand.just_drew else None)
        )

    def play(self, move: Move) -> None:
        """Make a move, after looking at what an encrypted table would have had proved."""
        claim = self.hand.claim(move)
        if claim and not claim.holds(self.held[self.hand.turn], self.drawn):
            raise IllegalMove("The cards held do not allow that move.")
        self.apply(move)

    def apply(self, move: Move) -> None:
        """Make a move that is known to be legal."""
        hand = self.hand
        if isinstance(move, Play):
            for card in move.cards:
                self.held[hand.turn] ^= 1 << card
        hand.apply(move)
        if hand.need is not _MOVE:
            self._serve()

    def leave(self, seat: int, reason: LeaveReason) -> None:
        self.stock = shuffled(self.stock + cards_in(self.held[seat]), self.rng)
        self.held[seat] = 0
        self.hand.leave(seat, reason)
        self._serve()

    def scores(self) -> list[int]:
        return [self.hand.pack.points(cards) for cards in self.held]

    def _serve(self) -> None:
        hand = self.hand
        while hand.need is not _MOVE and not hand.end:
            if hand.need is _DRAW:
                seat, count = hand.draw_to
                self._give((seat,) * count)
                hand.drew()
            elif hand.need is Need.TURN_UP:
                hand.turn_up(self.stock.pop())
            elif hand.need is Need.DEAL:
                self._give(hand.deal_order())
                hand.dealt()
            else:
                self.stock = shuffled(hand.pile[:-1], self.rng)
                hand.reshuffled()

    def _give(self, seats: Iterable[int]) -> None:
        for seat in seats:
            self.drawn = card = self.stock.pop()
            self.held[seat] |= 1 << card
            self.received[seat].append(card)


def shuffled(cards: Iterable[Card], rng: Random) -> list[Card]:
    """Sorting by random keys is as fair as `rng.shuffle`, and quicker."""
    random = rng.random
    return sorted(cards, key=lambda _: random())
