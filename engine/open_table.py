"""A hand played with real cards and no secrets, for simulation and for bots that think ahead."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import repeat, starmap
from random import Random

from eights.engine.cards import BIT, Card, cards_in
from eights.engine.hand import Hand, Need
from eights.engine.moves import Draw, IllegalMove, Move, Play
from eights.engine.record import LeaveReason
from eights.engine.view import SeatView

Chooser = Callable[[SeatView], Move]

# On Python 3.11, looking up a member is slow enough to show.
_DEAL, _TURN_UP, _MOVE = Need.DEAL, Need.TURN_UP, Need.MOVE


class OpenTable:
    """Between calls, its hand is waiting for a move or is over."""

    def __init__(self, hand: Hand, held: Sequence[int], stock: list[Card], rng: Random) -> None:
        """`held` is a mask for each seat."""
        self.hand = hand
        self.stock = stock  # top last
        self.rng = rng
        self.seats = [SeatView(hand, seat, cards) for seat, cards in enumerate(held)]
        self.received: list[list[Card]] = [[] for _ in held]
        if hand.need is _DEAL:
            self._deal()
        while hand.need is _TURN_UP:
            hand.turn_up(stock.pop())
        self._serve()

    @classmethod
    def deal(cls, hand: Hand, rng: Random) -> "OpenTable":
        return cls(hand, [0] * hand.pack.seats, shuffled(hand.pack.in_order, rng), rng)

    @property
    def held(self) -> list[int]:
        return [seat.cards for seat in self.seats]

    def view(self) -> SeatView:
        """What the seat whose turn it is knows. It changes as the hand goes on."""
        return self.seats[self.hand.turn]

    def play(self, move: Move) -> None:
        """Make a move, after looking at what an encrypted table would have had proved."""
        claim, view = self.hand.claim(move), self.view()
        if claim and not claim.holds(view.cards, view.drawn):
            raise IllegalMove("The cards held do not allow that move.")
        self.apply(move)

    def apply(self, move: Move) -> None:
        """Make a move that is known to be legal."""
        self.play_on([lambda view: move] * len(self.seats), moves=1)

    def play_on(self, choosers: Sequence[Chooser], moves: int = sys.maxsize) -> None:
        """Let each seat's chooser make legal moves, until the hand is over or they have made so many."""
        hand, seats = self.hand, self.seats
        for _ in repeat(None, 0 if hand.end else moves):
            view = seats[hand.turn]
            move = choosers[hand.turn](view)
            if type(move) is Play:
                for card in move.cards:
                    view.cards -= BIT[card]
                hand.play(move)
            elif type(move) is Draw:
                hand.draw()
            else:
                hand.pass_turn()
            if hand.need is not _MOVE and not self._serve():
                return

    def leave(self, seat: int, reason: LeaveReason) -> None:
        self.stock = shuffled(self.stock + cards_in(self.seats[seat].cards), self.rng)
        self.seats[seat].cards = 0
        self.hand.leave(seat, reason)
        self._serve()

    def scores(self) -> list[int]:
        points = self.hand.pack.points
        return [points(seat.cards) for seat in self.seats]

    def _deal(self) -> None:
        hand, seats, received, stock = self.hand, self.seats, self.received, self.stock
        for seat in hand.deal_order():
            card = stock.pop()
            seats[seat].cards += BIT[card]
            received[seat].append(card)
        hand.dealt()

    def _serve(self) -> bool:
        """Move the cards that the hand asks for. Returns whether it goes on."""
        hand = self.hand
        while hand.need is not _MOVE:
            if hand.end:
                return False
            if hand.owed and self.stock:
                seat, owed, _ = hand.owed
                view = self.seats[seat]
                while owed and self.stock:
                    view.drawn = card = self.stock.pop()
                    view.cards += BIT[card]
                    self.received[seat].append(card)
                    owed -= 1
                hand.drew()
            else:
                self.stock = shuffled(hand.pile[:-1], self.rng)
                hand.reshuffled()
        return True


def shuffled(cards: Iterable[Card], rng: Random) -> list[Card]:
    """Sorting by random keys is as fair as `rng.shuffle`, and runs no Python code for each card."""
    return sorted(cards, key=partial(next, starmap(rng.random, repeat(()))))
