"""Whether someone who came late, or came back, is still catching up, and so should be spared the story."""

from eights.net.table.clocks import HEARING
from eights.net.table.peer import Peer


class Arrival:
    def __init__(self, peer: Peer, now: float, step: int = 0) -> None:
        """`step` is how far the game is said to have come."""
        self._peer, self._goal = peer, step
        self._step, self._until = peer.step, now + HEARING

    def is_under_way(self, now: float) -> bool:
        """Only others' word says that I am behind, so it is believed only while steps keep coming."""
        peer = self._peer
        if now >= self._until or peer.state.sealed or not (peer.step < self._goal or peer.behind):
            return False
        if peer.step != self._step:
            self._step, self._until = peer.step, now + HEARING
        return True
