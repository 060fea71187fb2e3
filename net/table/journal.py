"""What a peer writes down, and when. Nothing that it signs is sent before `write_ahead` has returned."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from eights.net.cards.group import scalar_bytes
from eights.net.codec import Family, Hash
from eights.net.steps.state import State
from eights.net.table.messages import FRAMES, Frame, Step


class Secret(NamedTuple):
    attempt: Hash
    scalar: Hash


class Restart(NamedTuple):
    """Marks each start, so that a peer's pings are newer than those from before it."""


PRIVATE: Family[Secret | Restart] = Family(Secret, Restart, first=16)


class Store(Protocol):
    def remember(self, frame: bytes) -> None:
        """Add a frame to the saved table. A crash before the next `sync` may lose it."""

    def sync(self) -> None:
        """Return only once all that was remembered would survive a power cut."""

    def record(self, step: int, frames: Sequence[bytes]) -> None:
        """Make these the frames of the log at `step` (the charter is step 0), dropping all from there on."""

    def recorded(self, step: int) -> Sequence[bytes]: ...


class Journal:
    """The saved table is the frames that a peer took, in order: resuming is taking them again."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.saving = False  # not by a spectator, nor while the saved frames are being replayed
        self.heads: list[bytes] = []  # of the log, by step
        self._loose: set[Frame] = set()  # remembered since the last step

    def record(self, state: State, frames: Sequence[Frame]) -> Sequence[bytes]:
        data = [FRAMES.encode(frame) for frame in frames]
        self.heads[state.step :] = [state.head]
        self._remember(data)
        self._loose.clear()
        if not isinstance(frames[0], Step):
            self.write_ahead([])  # a roll: a leaver stops voting once my ping shows that I have it
        self.store.record(state.step, data)
        return data

    def keep_secret(self, attempt: bytes, secret: int) -> None:
        self._remember([PRIVATE.encode(Secret(attempt, scalar_bytes(secret)))])

    def mark_restart(self) -> None:
        self._remember([PRIVATE.encode(Restart())])
        self.write_ahead([])

    def write_ahead(self, frames: Iterable[Frame]) -> None:
        new = [frame for frame in frames if frame not in self._loose]
        self._loose.update(new)
        self._remember(map(FRAMES.encode, new))
        if self.saving:
            self.store.sync()

    def _remember(self, data: Iterable[bytes]) -> None:
        if self.saving:
            for frame in data:
                self.store.remember(frame)
