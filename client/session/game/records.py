"""What the data folder remembers of a game besides its log: the result so far, and the players' keys."""

from contextlib import suppress
from math import inf
from pathlib import Path

from eights.client.history import note_game
from eights.client.home import Home
from eights.engine.errors import EightsError
from eights.net.steps.state import State

NOTE_SECONDS = 1.0  # at least, between two notes of a game that goes on


class Records:
    """These are conveniences, so a failure to write one never ends a game."""

    def __init__(self, home: Home, log: Path, key: bytes) -> None:
        self._home, self._log, self._key = home, log, key
        self._noted: tuple[int, bool] | None = None
        self._due = -inf

    def keep(self, state: State, now: float = inf) -> None:
        news = len(state.results), state.sealed
        if news == self._noted or (now < self._due and not state.sealed):
            return
        first, self._noted, self._due = self._noted is None, news, now + NOTE_SECONDS
        with suppress(EightsError):
            note_game(self._home, self._log, state, self._key)
            for peer, member in enumerate(state.charter.roster):
                if first and member.key != self._key:
                    self._home.meet(state.charter.name_of(peer), member.key)
