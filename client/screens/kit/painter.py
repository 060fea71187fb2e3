"""Sends the terminal what has changed since the last frame.

prompt_toolkit's renderer can do this too, but it visits every cell in Python, which took three quarters of
a frame. Here an unchanged row costs one comparison.
"""

from itertools import groupby
from operator import attrgetter, ne

from prompt_toolkit.output import ColorDepth, Output

from eights.client.screens.kit.canvas import BLANK, Canvas, Cell
from eights.client.screens.kit.theme import Theme


class Painter:
    def __init__(self, output: Output) -> None:
        self._output = output
        self._shown: Canvas | None = None
        self._row = 0

    def forget(self) -> None:
        """The terminal has been cleared."""
        self._shown = None

    def paint(self, canvas: Canvas) -> None:
        """The cursor is found, and left, where the canvas wants it."""
        output, shown = self._output, self._shown
        x, y = canvas.cursor or (0, 0)
        self._row = y
        output.hide_cursor()
        blank = [BLANK] * canvas.box.width
        for index, row in enumerate(canvas.rows):
            before = shown.rows[index] if shown else blank
            if row != before:
                changed = list(map(ne, row, before))
                start, end = changed.index(True), len(row) - changed[::-1].index(True)
                start -= not row[start].char  # the tail of a wide character
                self._go_to(start, index)
                self._write(row[start:end], canvas.theme)
        self._go_to(x, y)
        output.reset_attributes()
        if canvas.cursor:
            output.show_cursor()
        output.flush()
        self._shown = canvas

    def _go_to(self, x: int, y: int) -> None:
        """By steps, as absolute places count from 0 on a Windows console and from 1 elsewhere."""
        self._output.write("\r")
        (self._output.cursor_down if y > self._row else self._output.cursor_up)(abs(y - self._row))
        self._output.cursor_forward(x)
        self._row = y

    def _write(self, cells: list[Cell], theme: Theme) -> None:
        depth = self._output.get_default_color_depth() if theme.colour else ColorDepth.DEPTH_1_BIT
        for style, run in groupby(cells, attrgetter("style")):
            self._output.set_attributes(theme.look(style), depth)
            self._output.write("".join(map(attrgetter("char"), run)))
