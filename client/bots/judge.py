"""How good a move looks, one turn ahead. The weights were fitted on two-seat classic hands."""

from math import inf
from typing import NamedTuple

from eights.client.bots.beliefs import Beliefs
from eights.engine.cards import SAME_RANK, SUIT_MASKS, cards_in, mask_of
from eights.engine.hand import Hand, Need
from eights.engine.moves import DRAW, Move, Play


class Shape(NamedTuple):
    """What a hand's ordinary cards can be played on."""

    suits: int
    ranks: int
    follows: int  # mask of the top cards that one of them matches


def shape(tame: int) -> Shape:
    suits = [mask for mask in SUIT_MASKS if tame & mask]
    ranks = {SAME_RANK[card] for card in cards_in(tame)}
    return Shape(len(suits), len(ranks), sum(suits) | sum(ranks))


def worth(beliefs: Beliefs, move: Move) -> float:
    """Only differences between moves mean anything. More is better."""
    view = beliefs.view
    pack, me = view.hand.pack, view.seat
    laid = mask_of(move.cards) if isinstance(move, Play) else 0
    rest = view.cards & ~laid
    if not rest:
        return inf
    after = _after(view.hand, move)
    size, tame = rest.bit_count(), rest & ~pack.wild
    danger = 1 / min(len(rival.cards) for rival in beliefs.rivals.values())
    mine = shape(tame)
    in_suit = 0 if after.suit is None else SUIT_MASKS[after.suit] & ~pack.wild
    in_rank = SAME_RANK[after.pile[-1]] & ~pack.wild

    # Few suits and ranks are shed in few turns, and a suit that is nearly all seen is hard to follow.
    total = -12 * mine.suits - 14 * mine.ranks + 15 * (tame & in_suit).bit_count() / size
    total -= 1.6 * (beliefs.unseen & in_suit).bit_count() + 1.4 * (beliefs.unseen & in_rank).bit_count()

    # A wild card is for going out with, unless somebody else is about to.
    total += (laid & pack.wild).bit_count() * (29 * danger - 41 - 8 / size)
    if not laid:
        total -= 16 * danger if view.playable() & pack.wild else 2

    if move == DRAW:
        return total - 25 * (view.hand.pending or 1)
    inflicted = after.pending + sum(after.counts) - sum(view.hand.counts) + laid.bit_count()
    total += 10 * inflicted
    if pack.rules.play_sets:  # a set goes in one turn whenever it is played, and fits more tops while held
        total -= 25 * (laid.bit_count() - 1) + 80 * bool(tame & in_rank)

    # Best of all is a top card that the next player can't follow, and that I can.
    rival = view.hand.seat_after(me) if after.turn == me else after.turn
    count = len(beliefs.rivals[rival].cards)
    stuck = 1.0 if after.turn == me else beliefs.chance_of_none(rival, after.fits)
    asked_for = after.turn != me and after.suit is not None and after.suit == beliefs.rivals[rival].named
    total += stuck * (21 * bool(tame & after.fits) + (37 - 23 * asked_for + 76 / count) / count)

    # Failing that, a reply that I can follow.
    if replies := beliefs.expected(rival, after.fits & ~pack.wild):
        followed = (1 - stuck) * beliefs.expected(rival, after.fits & ~pack.wild & mine.follows) / replies
        total += followed * (57 / size - 20 * (rest == tame))
    return total


def _after(hand: Hand, move: Move) -> Hand:
    """The public facts when the next move is due."""
    after = hand.copy()
    after.apply(move)
    while after.need in (Need.DRAW, Need.RESHUFFLE):
        if after.need is Need.DRAW:
            after.drew()
        else:
            after.reshuffled()
    return after
