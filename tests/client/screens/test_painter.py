"""Whatever is drawn, frame after frame, a terminal ends up showing the last canvas."""

import io
from random import Random

import pyte
import pytest
from prompt_toolkit.data_structures import Size
from prompt_toolkit.output.vt100 import Vt100_Output

from eights.client.screens.kit.canvas import Canvas, columns, fit, wrap
from eights.client.screens.kit.painter import Painter
from eights.client.screens.kit.theme import Theme

WIDTH, HEIGHT = 20, 5
PIECES = ["a", "word ", "山田", "é", "♥", "👍", " "]


def scribble(rng):
    return "".join(rng.choices(PIECES, k=rng.randrange(12)))


@pytest.mark.parametrize("seed", range(10))
def test_the_terminal_shows_each_frame(seed):
    rng, wire, terminal = Random(seed), io.StringIO(), pyte.Screen(WIDTH, HEIGHT)
    output = Vt100_Output(wire, lambda: Size(HEIGHT, WIDTH), "xterm-256color")
    output.disable_autowrap()
    painter, strokes = Painter(output), []
    for _ in range(50):
        stroke = (rng.randrange(-9, 25), rng.randrange(-1, 6), scribble(rng), rng.choice(["", "strong"]))
        strokes = [*strokes[-7:], stroke]
        canvas = Canvas(WIDTH, HEIGHT, Theme())
        for stroke in strokes:
            canvas.put(*stroke)
        painter.paint(canvas)
        pyte.Stream(terminal).feed(wire.getvalue())
        wire.truncate(wire.seek(0))
        seen = [[terminal.buffer[y][x] for x in range(WIDTH)] for y in range(HEIGHT)]
        assert [[(cell.data, "strong" * cell.bold) for cell in row] for row in seen] == canvas.rows


@pytest.mark.parametrize("seed", range(10))
def test_fitting_and_wrapping_count_columns(seed):
    rng = Random(seed)
    for room in range(4, 20):
        text = scribble(rng)
        lines = wrap(text, room, " ")
        assert max(map(columns, (*lines, fit(text, room)))) <= room
        assert "".join("".join(lines).split()) == "".join(text.split())
