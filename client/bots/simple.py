"""The bots that do not look ahead."""

from random import Random

from eights.engine.cards import SUIT_MASKS, mask_of, suit_of
from eights.engine.moves import Move, Play
from eights.engine.view import SeatView


class RandomBot:
    def __init__(self, rng: Random) -> None:
        self.rng = rng

    def choose(self, view: SeatView) -> Move:
        moves = view.legal_moves()
        return self.rng.choice([move for move in moves if isinstance(move, Play)] or moves)


class SteadyBot(RandomBot):
    def choose(self, view: SeatView) -> Move:
        moves = view.legal_moves()
        plays = [move for move in moves if isinstance(move, Play)]
        return max(plays, key=lambda play: _worth(view, play)) if plays else moves[0]


def _worth(view: SeatView, play: Play) -> int:
    wild, laid = view.hand.pack.wild, mask_of(play.cards)
    suit = suit_of(play.cards[-1]) if play.suit is None else play.suit
    following = 0 if suit is None else (view.cards & ~laid & ~wild & SUIT_MASKS[suit]).bit_count()
    return 3 * len(play.cards) + following - 20 * (laid & wild).bit_count()
