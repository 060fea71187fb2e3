"""Rule sets from all over the space that a file can describe."""

import random

from eights.engine.cards import RANKS
from eights.engine.pack import Pack
from eights.engine.rules import CLASSIC, SETTINGS, TABLE_NAMES, Rules, RulesError, amend


def random_rules(rng: random.Random, seats: int) -> Rules:
    """Rules that can be dealt to this many seats."""
    while True:
        data = {setting.key: rng.choice(setting.choices) for setting in SETTINGS}
        data["ranks"] = rng.sample(RANKS, rng.choice([2, 3, 5, 8, 13, 13]))
        data["announce_penalty"] = rng.choice([0, 0, 1, 2, 5])
        names = [*rng.sample(data["ranks"], rng.randint(0, min(5, len(data["ranks"])))), "JOKER"]
        names += rng.sample(TABLE_NAMES, rng.randint(0, 6))
        data["cards"] = {name: _random_table(rng) for name in names}
        try:
            rules = amend(CLASSIC, data | {"name": "random"})
            Pack(rules, seats)
        except RulesError:
            continue
        return rules


def _random_table(rng: random.Random) -> dict:
    table = {key: True for key in ("wild", "name_suit", "skip", "reverse") if rng.random() < 0.25}
    if rng.random() < 0.35:
        table["draw"] = rng.choice([1, 2, 2, 4, 9])
    if "skip" not in table and "draw" not in table and rng.random() < 0.3:
        table["again"] = True
    if rng.random() < 0.3:
        table["points"] = rng.choice([0, 5, 25, 50])
    return table
