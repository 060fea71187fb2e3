"""The latest lines of what has happened and what was said."""

from collections import deque
from typing import Literal

from eights.client.session.snapshot import Line
from eights.client.text import safe

LINES_KEPT = 500


class Story:
    def __init__(self) -> None:
        self._lines: deque[Line] = deque(maxlen=LINES_KEPT)
        self._frozen: tuple[Line, ...] | None = ()
        self.count = 0

    @property
    def lines(self) -> tuple[Line, ...]:
        if self._frozen is None:
            self._frozen = tuple(self._lines)
        return self._frozen

    def add(self, kind: Literal["move", "table", "chat", "alert"], text: str, speaker: str = "") -> None:
        self.count += 1
        self._lines.append(Line(self.count, kind, safe(text), safe(speaker)))
        self._frozen = None
