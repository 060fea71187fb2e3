"""Computer players. A bot is handed its seat's view for each move, and remembers nothing."""

from random import Random
from typing import Protocol

from eights.client.bots.sharp import SharpBot
from eights.client.bots.simple import RandomBot, SteadyBot
from eights.client.text import did_you_mean, listed, quote
from eights.engine.errors import UsageError
from eights.engine.moves import Move
from eights.engine.view import SeatView

LEVELS = ("random", "steady", "sharp")
DEFAULT_BOTS = ("steady",) * 3  # for a game alone


class Bot(Protocol):
    def choose(self, view: SeatView) -> Move:
        """A legal move for a seat whose turn it is."""


def check_level(typed: str) -> str:
    """The level that someone typed, in any letter case."""
    if (level := typed.strip().lower()) not in LEVELS:
        raise UsageError(
            f"{quote(typed)} is not a bot level: use {listed(LEVELS, 'or')}.{did_you_mean(typed, LEVELS)}"
        )
    return level


def make_bot(level: str, rng: Random) -> Bot:
    bots: dict[str, Bot] = {"random": RandomBot(rng), "steady": SteadyBot(), "sharp": SharpBot(rng)}
    return bots[check_level(level)]
