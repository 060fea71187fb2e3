"""While people think, do most of the work of proving my next move."""

from math import inf

from eights.net.steps.state import Stage
from eights.net.table.peer import Peer

QUIET_SECONDS = 0.05  # after a step, by when every screen has shown it


class Lull:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._step, self._begins = -1, inf

    def use(self, now: float) -> float:
        """Returns the seconds until there is something to do."""
        state = self._peer.state
        if state.step != self._step and state.stage is Stage.MOVE and self._peer.me in state.members:
            self._step, self._begins = state.step, now + QUIET_SECONDS
        elif now >= self._begins:
            self._begins = inf
            self._peer.vault.nonces.prepare(state.match.pack.in_order)
        return self._begins - now
