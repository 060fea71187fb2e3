"""A match: who deals, the scores so far, and who has won."""

from collections.abc import Container, Mapping, Sequence
from copy import copy
from typing import TypeVar

from eights.engine.hand import Hand, lowest, round_after
from eights.engine.pack import MIN_SEATS, Pack

T = TypeVar("T")


class Match:
    """Every attribute is replaced, never changed in place, so that a copy costs next to nothing."""

    def __init__(self, pack: Pack, hands: int = 0) -> None:
        self.pack = pack
        self.hands = hands  # how many to play; 0: to the target score
        self.dealer = 0  # deals next, unless it is away by then
        self.present = (True,) * pack.seats
        self.scores: tuple[tuple[int, ...], ...] = ()  # by scored hand, by seat
        self.totals = (0,) * pack.seats
        self.over = False
        self.winners: tuple[int, ...] = ()

    def copy(self) -> "Match":
        return copy(self)

    @property
    def hand_number(self) -> int:
        """Of the hand that is next to be scored, from 1. A void hand shares its number with the next."""
        return len(self.scores) + 1

    def deal(self) -> Hand:
        """The next hand. The match does not change until that is scored."""
        return Hand(self.pack, round_after(self.present, self.dealer - 1, 1)[0], self.present)

    def score(self, hand: Hand, held: Mapping[int, int]) -> tuple[int, ...]:
        """Count a finished hand, given the mask of cards that each seat present was left with."""
        seats = range(self.pack.seats)
        if hand.end in ("void", "abandoned"):
            self.dealer = hand.dealer
            return (0,) * len(seats)
        points = {seat: self.pack.points(held[seat]) for seat in seats if hand.present[seat]}
        worst = max(points.values(), default=0)
        scores = tuple(points.get(seat, worst) for seat in seats)
        self.scores += (scores,)
        self.totals = tuple(total + score for total, score in zip(self.totals, scores, strict=True))
        self.dealer = (hand.dealer + 1) % len(seats)
        self.end_if_due()
        return scores

    def end_if_due(self) -> None:
        """Also to be called once all who came back have had their scores raised."""
        if len(self.scores) >= self.hands if self.hands else max(self.totals) >= self.pack.rules.target_score:
            self._finish()

    def leave(self, *seats: int) -> None:
        """These seats go at once, so none is left over to win. After the match, it changes no rank."""
        self.present = tuple(here and seat not in seats for seat, here in enumerate(self.present))
        if sum(self.present) < MIN_SEATS:
            self._finish()

    def come_back(self, seat: int, hand_index: int | None, held: int) -> None:
        """Seat a leaver again. If it left `scores[hand_index]` holding `held`, that score rises to match."""
        self.present = _replaced(self.present, seat, True)
        if hand_index is not None:
            scores = self.scores[hand_index]
            rise = max(0, self.pack.points(held) - scores[seat])
            self.scores = _replaced(self.scores, hand_index, _replaced(scores, seat, scores[seat] + rise))
            self.totals = _replaced(self.totals, seat, self.totals[seat] + rise)

    def _finish(self) -> None:
        if not self.over:
            self.over = True
            self.winners = lowest(self.totals, self.present)


def places(totals: Sequence[int], winners: Container[int], present: Sequence[bool]) -> list[int]:
    """Each seat's place, from 1. A tie shares one, and whoever is away comes after all who stayed."""
    ranks = [(seat not in winners, not present[seat], total) for seat, total in enumerate(totals)]
    return [1 + sum(other < rank for other in ranks) for rank in ranks]


def _replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])
