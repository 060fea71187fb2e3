"""The same hands in this engine and in OpenSpiel's, which must offer the same cards at every turn."""

import random

import pytest

from eights.engine.hand import Hand, Need
from eights.engine.moves import DRAW, PASS, Play
from eights.engine.pack import Pack
from eights.engine.rules import CLASSIC, amend
from eights.engine.view import SeatView

pyspiel = pytest.importorskip("pyspiel")

THEIR_DRAW, THEIR_PASS, THEIR_SUITS = 52, 53, 54

# With one draw a turn, their game is this one, except that they may play any card after drawing.
RULES = amend(CLASSIC, {"draw_by_choice": True, "empty_stock": "play-out"})


def ours(card):
    """They number rank * 4 + suit, with ranks from two to ace."""
    return 13 * (card % 4) + (card // 4 + 1) % 13


def deal(state, rng):
    card = rng.choice(state.legal_actions())
    state.apply_action(card)
    return ours(card)


def compare_one_hand(game, pack, rng):
    state, seats = game.new_initial_state(), pack.seats
    dealer = rng.randrange(seats)
    state.apply_action(state.legal_actions()[dealer])
    hand = Hand(pack, (dealer + 1) % seats)  # there, the seat after the dealer starts
    held = [0] * seats
    for index in range(seats * pack.hand_size):
        held[(dealer + 1 + index) % seats] |= 1 << deal(state, rng)
    hand.dealt()
    starter = deal(state, rng)
    while state.is_chance_node():  # they put an eight back and turn up another
        starter = deal(state, rng)
    hand.turn_up(starter)

    compared, drawn = 0, None
    while not state.is_terminal() and hand.stock:
        seat = hand.turn
        assert (hand.need, state.current_player()) == (Need.MOVE, seat)
        view = SeatView(hand, seat, held[seat], drawn)
        theirs = {ours(action): action for action in state.legal_actions() if action < THEIR_DRAW}
        assert held[seat] & hand.fits == sum(1 << card for card in theirs)
        assert hand.just_drew or view.playable() == held[seat] & hand.fits
        assert view.allows(DRAW) == (THEIR_DRAW in state.legal_actions())
        assert view.allows(PASS) == (THEIR_PASS in state.legal_actions())
        compared += 1

        move = rng.choice(view.legal_moves())
        hand.apply(move)
        if isinstance(move, Play):
            held[seat] ^= 1 << move.cards[0]
            state.apply_action(theirs[move.cards[0]])
            if move.suit is not None:
                state.apply_action(THEIR_SUITS + move.suit)
        elif move == DRAW:
            state.apply_action(THEIR_DRAW)
            drawn = deal(state, rng)
            held[seat] |= 1 << drawn
            hand.drew()
        else:
            state.apply_action(THEIR_PASS)
        if hand.end:
            assert state.is_terminal()
            assert state.returns()[seat] == 0  # they value the cards left differently
    return compared, hand.end


@pytest.mark.parametrize("seats", [2, 3, 5])
def test_playable_cards_and_turns_agree(seats):
    game = pyspiel.load_game("crazy_eights", {"players": seats, "max_draw_cards": 1, "max_turns": 1000})
    pack, rng = Pack(RULES, seats), random.Random(seats)
    results = [compare_one_hand(game, pack, rng) for _ in range(80)]
    assert sum(compared for compared, _ in results) > 2000
    assert any(end == "out" for _, end in results)
