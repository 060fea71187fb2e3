"""Keeps a key that was meant for another moment from making a move or agreeing to anything."""

REACTION_SECONDS = 0.15  # nobody answers a new screen sooner, so such a key was meant for the old one
REPEAT_SECONDS = 0.3  # presses closer than this are one held or hammered key


class Guard:
    def __init__(self) -> None:
        self._until = float("-inf")

    def arm(self, now: float, seconds: float = REACTION_SECONDS) -> None:
        self._until = max(self._until, now + seconds)

    def admits(self, now: float) -> bool:
        if now < self._until:
            self.arm(now, REPEAT_SECONDS)
        return now >= self._until
