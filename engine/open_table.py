"""A hand played with real cards and no secrets, for simulation and for bots that think ahead."""

from random import Random

from eights.engine.cards import Card, cards_in, mask_of
from eights.engine.hand import Hand, Need
from eights.engine.moves import IllegalMove, Move, Play
from eights.engine.record import LeaveReason
from eights.engine.view import SeatView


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
        stock = cards_in(hand.pack.cards)
        rng.shuffle(stock)
        return cls(hand, [0] * hand.pack.seats, stock, rng)

    def view(self) -> SeatView:
        """What the seat whose turn it is knows."""
        seat = self.hand.turn
        return SeatView(self.hand, seat, self.held[seat], self.drawn if self.hand.just_drew else None)

    def play(self, move: Move) -> None:
        """Make a move, after looking at what an encrypted table would have had proved."""
        claim = self.hand.claim(move)
        if claim and not claim.holds(self.held[self.hand.turn], self.drawn):
            raise IllegalMove("The cards held do not allow that move.")
        self.apply(move)

    def apply(self, move: Move) -> None:
        """Make a move that is known to be legal."""
        if isinstance(move, Play):
            self.held[self.hand.turn] ^= mask_of(move.cards)
        self.hand.apply(move)
        self._serve()

    def leave(self, seat: int, reason: LeaveReason) -> None:
        self.stock += cards_in(self.held[seat])
        self.rng.shuffle(self.stock)
        self.held[seat] = 0
        self.hand.leave(seat, reason)
        self._serve()

    def scores(self) -> list[int]:
        return [self.hand.pack.points(cards) for cards in self.held]

    def _serve(self) -> None:
        hand = self.hand
        while hand.need not in (Need.MOVE, Need.OVER):
            if hand.need is Need.DRAW:
                seat, count = hand.draw_to
                for _ in range(count):
                    self._give(seat)
                hand.drew()
            elif hand.need is Need.RESHUFFLE:
                self.stock = hand.pile[:-1]
                self.rng.shuffle(self.stock)
                hand.reshuffled()
            elif hand.need is Need.TURN_UP:
                hand.turn_up(self.stock.pop())
            else:
                for seat in hand.deal_order():
                    self._give(seat)
                hand.dealt()

    def _give(self, seat: int) -> None:
        self.drawn = card = self.stock.pop()
        self.held[seat] |= 1 << card
        self.received[seat].append(card)
