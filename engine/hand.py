"""One hand, as far as everyone can see it. It never learns a hidden card."""

from collections.abc import Sequence
from enum import Enum
from typing import Literal

from eights.engine.cards import SAME_RANK, SUIT_MASKS, SUIT_OF, Card
from eights.engine.claims import claim_for
from eights.engine.moves import Claim, Draw, IllegalMove, Move, Play
from eights.engine.pack import MIN_SEATS, Pack
from eights.engine.record import (
    DrawReason,
    Drew,
    Event,
    Forgiven,
    LeaveReason,
    Left,
    Passed,
    Played,
    Reshuffled,
)

MAX_TURNS = 1000

End = Literal["out", "blocked", "limit", "void", "abandoned"]


class Need(Enum):
    """What the hand is waiting for, and the method that supplies it."""

    DEAL = "dealt"
    TURN_UP = "turn_up"
    DRAW = "drew"
    RESHUFFLE = "reshuffled"
    MOVE = "apply"
    OVER = "nothing"


_DRAW, _MOVE = Need.DRAW, Need.MOVE  # on Python 3.11, looking up a member is slow enough to show


class Hand:
    """A table, encrypted or open, moves the cards that `need` asks for and reports back.

    Whatever takes no choice and no hidden fact, the hand does by itself.
    """

    def __init__(self, pack: Pack, dealer: int, present: Sequence[bool] | None = None) -> None:
        self.pack = pack
        self.rules = pack.rules
        self.dealer = dealer
        self.present = (True,) * pack.seats if present is None else tuple(present)
        self.need = Need.DEAL
        self.turn = dealer
        self.direction = 1  # clockwise, to rising seat numbers; or -1
        self.counts = [0] * pack.seats
        self.called = [False] * pack.seats
        self.stock = pack.size
        self.starter: tuple[Card, ...] = ()
        self.pile: list[Card] = []
        self.suit: int | None = None  # to follow; None under a joker that named none
        self.pending = 0  # cards that `turn` must take, unless it adds to them
        self.just_drew = False
        self.fits = 0  # mask of the cards that `turn` could play, as of the last Need.MOVE
        self.turns = 0
        self.went_out: int | None = None
        self.end: End | None = None
        self.events: list[Event] = []
        self._passes = 0  # in a row, without drawing
        self._owed: tuple[int, int, DrawReason] | None = None  # the draw in progress: seat, cards, why

    def copy(self) -> "Hand":
        twin = Hand.__new__(Hand)
        for name, value in vars(self).items():
            setattr(twin, name, value.copy() if type(value) is list else value)
        return twin

    @property
    def can_draw(self) -> bool:
        """Whether a card can be had, if need be by reshuffling."""
        return self.stock > 0 or (len(self.pile) > 1 and self.rules.empty_stock == "reshuffle")

    def seat_after(self, seat: int) -> int:
        """The next seat that is present, in the direction of play."""
        while True:
            seat = (seat + self.direction) % self.pack.seats
            if self.present[seat]:
                return seat

    def needs_suit(self, cards: Sequence[Card]) -> bool:
        """Whether `turn` names a suit on playing these. Nobody does on going out."""
        return self.pack.effects[cards[-1]].name_suit and len(cards) < self.counts[self.turn]

    def winners(self, scores: Sequence[int]) -> tuple[int, ...]:
        """Who won this hand: the seat that went out, or else all who share the lowest score."""
        if self.end in (None, "void", "abandoned"):
            return ()
        if self.went_out is not None and self.present[self.went_out]:
            return (self.went_out,)
        return lowest(scores, self.present)

    # The cards that the table moves

    def deal_order(self) -> list[int]:
        """The seat for each card of the deal: one at a time, the dealer last."""
        seats = self.pack.seats
        around = [(self.dealer + step) % seats for step in range(1, seats + 1)]
        return [seat for seat in around if self.present[seat]] * self.pack.hand_size

    def dealt(self) -> None:
        self.counts = [self.pack.hand_size if here else 0 for here in self.present]
        self.stock -= sum(self.counts)
        self.need = Need.TURN_UP

    def turn_up(self, card: Card) -> None:
        self.stock -= 1
        self.starter += (card,)
        self.pile.append(card)
        self.suit = SUIT_OF[card]
        if not (self.rules.starter == "redraw" and self.pack.special >> card & 1 and self.stock):
            self._settle()

    @property
    def draw_to(self) -> tuple[int, int]:
        """Who draws now, and how many of the cards owed the stock can give."""
        assert self._owed
        seat, owed, _ = self._owed
        return seat, owed if owed < self.stock else self.stock

    def drew(self) -> None:
        assert self._owed
        seat, owed, reason = self._owed
        count = owed if owed < self.stock else self.stock
        self.stock -= count
        self.counts[seat] += count
        self.called[seat] = False
        self.events.append(Drew(seat, count, reason, self.fits if reason == "turn" else 0))
        if count < owed:
            self._owed = (seat, owed - count, reason)
        else:
            self._end_draw(reason)
        self._settle()

    def reshuffled(self) -> None:
        self.stock = len(self.pile) - 1
        del self.pile[:-1]
        self.events.append(Reshuffled(self.stock))
        self._settle()

    # Moves

    def claim(self, move: Move) -> Claim | None:
        """Refuse what the public facts forbid; return what must be true of the hidden cards, if anything."""
        if self.need is not _MOVE:
            raise IllegalMove("The hand is over." if self.end else "Wait: cards are being dealt.")
        return claim_for(self, move)

    def apply(self, move: Move) -> None:
        """Make a move whose claim holds."""
        if isinstance(move, Play):
            self._play(move)
        elif not isinstance(move, Draw):
            self._pass()
        elif self.pending:
            self._take_penalty()
        else:
            self._owed = (self.turn, 1, "turn")
        self._settle()

    # Departures

    def leave(self, seat: int, reason: LeaveReason) -> None:
        """Take a seat out. A hand that is already over keeps its `end`."""
        if not self.present[seat]:
            return
        self.present = tuple(here and other != seat for other, here in enumerate(self.present))
        self.events.append(Left(seat, reason))
        self.stock += self.counts[seat]
        self.counts[seat] = 0
        self.called[seat] = False
        if self.end:
            return
        if sum(self.present) < MIN_SEATS:
            self.abandon()
            return
        self._passes = 0
        if self._owed and self._owed[0] == seat:
            self._owed = None
        if self.turn == seat:
            self.pending = 0
            self.just_drew = False
            self.turn = self.seat_after(seat)
        if self.need not in (Need.DEAL, Need.TURN_UP):
            self._settle()

    def void(self) -> None:
        self._finish("void")

    def abandon(self) -> None:
        self._finish("abandoned")

    def _play(self, play: Play) -> None:
        seat, cards, effects = self.turn, play.cards, self.pack.effects
        left = self.counts[seat] = self.counts[seat] - len(cards)
        self.pile += cards
        self.suit = SUIT_OF[cards[-1]] if play.suit is None else play.suit
        self.just_drew = False
        self.turns += 1
        self._passes = 0

        must_call = left == 1 and self.rules.announce_penalty > 0
        called = self.called[seat] = must_call and play.announce
        if must_call and not called:
            self._owed = (seat, self.rules.announce_penalty, "announce")
        if not left:
            self.went_out = seat

        # The effects take hold now, ahead of the cards owed for a missed call, so that a seat
        # which leaves during that draw cannot shift them onto its neighbour.
        before, skips = self.direction, 0
        for card in cards:
            effect = effects[card]
            self.pending += effect.draw
            skips += effect.skip
            if effect.reverse:
                self.direction = -self.direction
        skipped: tuple[int, ...] = ()
        if self.pending or not effects[cards[-1]].again:
            self.turn = self.seat_after(seat)
            while skips > len(skipped) and left and not self.pending:
                skipped += (self.turn,)
                self.turn = self.seat_after(self.turn)
        turned = self.direction != before
        self.events.append(
            Played(seat, cards, play.suit, called, left, self.turn, turned, skipped, self.pending, self.fits)
        )

    def _pass(self) -> None:
        self.events.append(Passed(self.turn, self.just_drew, self.fits))
        self._passes = 0 if self.just_drew else self._passes + 1
        self.just_drew = False
        self._end_turn()

    def _take_penalty(self) -> None:
        self._owed = (self.turn, self.pending, "penalty")
        self.pending = 0

    def _end_draw(self, reason: DrawReason) -> None:
        self._owed = None
        if reason == "turn":
            self.just_drew = True
        elif reason == "penalty":
            self._end_turn()

    def _end_turn(self) -> None:
        self.turns += 1
        self.turn = self.seat_after(self.turn)

    def _finish(self, end: End) -> None:
        self.end = end
        self.need = Need.OVER

    def _settle(self) -> None:
        """Go on until the hand needs cards moved, or a choice made, or is over."""
        rules = self.rules
        while True:
            if self._owed:
                if self.stock or self.can_draw:
                    self.need = _DRAW if self.stock else Need.RESHUFFLE
                    return
                seat, owed, reason = self._owed
                self.events.append(Forgiven(seat, owed))
                self._end_draw(reason)
            elif self.went_out is not None:
                if not self.pending:
                    return self._finish("out")
                self._take_penalty()
            elif self._passes and self._passes >= sum(self.present):
                return self._finish("blocked")
            elif self.turns >= MAX_TURNS:
                return self._finish("limit")
            elif self.pending and rules.stacking == "off":
                self._take_penalty()
            elif self.just_drew and rules.drawn_card == "keep" and (rules.draw == "one" or not self.can_draw):
                self._pass()
            else:
                self.need = _MOVE
                self.fits = self._fits()
                return

    def _fits(self) -> int:
        pack, same_rank = self.pack, SAME_RANK[self.pile[-1]]
        if self.pending:
            fits = pack.drawing & same_rank if self.rules.stacking == "same-rank" else pack.drawing
        elif self.suit is None:
            fits = pack.cards
        else:
            fits = (pack.wild | SUIT_MASKS[self.suit] | same_rank) & pack.cards
        if not self.rules.finish_on_special and self.counts[self.turn] == 1:
            fits &= ~pack.special
        return fits


def lowest(scores: Sequence[int], present: Sequence[bool]) -> tuple[int, ...]:
    """The seats that share the lowest score of those present."""
    seats = [seat for seat, here in enumerate(present) if here]
    best = min([scores[seat] for seat in seats], default=0)
    return tuple(seat for seat in seats if scores[seat] == best)
