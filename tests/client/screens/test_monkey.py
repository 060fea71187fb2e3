"""Random keys, clicks and window sizes never break a screen, nor get an illegal move to the session."""

from random import Random

import pytest

from eights.client.session.snapshot import Phase
from tests.client.screens.double import Desk, OpenSession

KEYS = [
    *"8jq10cdhsp!? +-=lvorbx山",
    "up",
    "down",
    "left",
    "right",
    "tab",
    "c-h",
    "pagedown",
    *["enter", "escape"] * 6,
]


@pytest.mark.parametrize("seed", range(6))
def test_a_monkey_at_the_keys(seed):
    rng = Random(seed)
    session = OpenSession(
        "party", rng.randint(2, 10), hands=3, seed=seed, play_sets=True, stacking="any", jokers=2
    )
    session.close = lambda: None
    desk = Desk(session)
    if seed < 2:
        session.change(phase=Phase.LOBBY, hosting=True, my_turn=False)
    for _ in range(600):
        target = desk.canvas.target_at(rng.randrange(desk.size[0]), rng.randrange(desk.size[1]))
        roll = rng.random()
        if roll < 0.2 and (action := rng.choice(target[1:])):
            desk.post(action)
        elif roll < 0.22:
            desk.size = rng.choice([(80, 24), (97, 29), (140, 40), (3, 1), (80, 24), (120, 36)])
        elif roll < 0.3 and seed >= 2:
            session.let_others_move()
        else:
            desk.press(rng.choice(KEYS))
    assert session.moves or session.calls
