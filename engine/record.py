"""What happened in a hand: its public events, and the whole story as JSON.

Copies of a hand share their events, so never change one. They are not frozen only because that would
slow every move down.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from eights.engine.cards import SUITS, Card, code

if TYPE_CHECKING:
    from eights.engine.hand import Hand

DrawReason = Literal["turn", "penalty", "announce"]
LeaveReason = Literal["goodbye", "absent", "kicked", "cheating"]


@dataclass(slots=True)
class Played:
    seat: int
    cards: tuple[Card, ...]
    suit: int | None  # the suit named
    announce: bool  # a true call of "last card"
    left: int  # cards still held
    next_seat: int  # who moves or draws next; `seat` itself after `again`
    reversed: bool = False  # the direction changed
    skipped: tuple[int, ...] = ()
    pending: int = 0  # all that `next_seat` now faces, stacked cards included
    fits: int = 0  # the mask of cards that could have been played


@dataclass(slots=True)
class Drew:
    """A penalty that needs a reshuffle on the way is two of these."""

    seat: int
    count: int
    reason: DrawReason
    fits: int = 0  # for a draw in turn, the mask of cards that could have been played instead


@dataclass(slots=True)
class Forgiven:
    """Penalty cards that could not be had."""

    seat: int
    count: int


@dataclass(slots=True)
class Passed:
    seat: int
    drew: bool  # earlier in this turn
    fits: int = 0  # the mask of cards that could have been played instead


@dataclass(slots=True)
class Reshuffled:
    count: int


@dataclass(slots=True)
class Left:
    seat: int
    reason: LeaveReason


Event = Played | Drew | Forgiven | Passed | Reshuffled | Left


def hand_json(
    hand: "Hand", received: Sequence[Sequence[Card | None]], scores: Sequence[int] | None
) -> dict[str, Any]:
    """`received[seat]` is every card that the seat got, the deal first; None for one never opened."""
    codes = [[None if card is None else code(card) for card in cards] for cards in received]
    size = hand.pack.hand_size
    draws = [iter(cards[size:]) for cards in codes]
    events: list[dict[str, Any]] = []
    for event in hand.events:
        match event:
            case Played(seat, cards, suit, announce):
                laid, named = [code(card) for card in cards], None if suit is None else SUITS[suit]
                events.append(
                    {"type": "play", "seat": seat, "cards": laid, "suit": named, "announce": announce}
                )
            case Drew(seat, count, why):
                events += (
                    {"type": "draw", "seat": seat, "card": next(draws[seat], None), "reason": why}
                    for _ in range(count)
                )
            case Passed(seat):
                events.append({"type": "pass", "seat": seat})
            case Reshuffled():
                events.append({"type": "reshuffle"})
            case Left(seat, reason):
                events.append({"type": "leave", "seat": seat, "reason": reason})
    return {
        "dealer": hand.dealer,
        "dealt": [cards[:size] for cards in codes],
        "starter": [code(card) for card in hand.starter],
        "events": events,
        "end": hand.end,
        "scores": None if scores is None else list(scores),
    }
