"""Each seat's running total, as inline SVG."""

from collections.abc import Sequence
from html import escape
from itertools import accumulate, cycle
from operator import mul

WIDTH, HEIGHT = 440, 230
LEFT, RIGHT, TOP, BOTTOM = 50, 20, 10, 42
MAX_TICKS = 6
MAX_DOTTED = 25  # hands; more would run together

# Each differs from its neighbours in dashes too, for print and for colour-blind readers.
_COLOURS = ("#1f77d0", "#e0690b", "#12966b", "#c2489b", "#7d8590")
_DASHES = ("none", "7 4", "1 5", "10 4 1 4")


def score_chart(names: Sequence[str], scores: Sequence[Sequence[int]]) -> str:
    """`scores` is by hand, then by seat."""
    totals = [list(accumulate(column, initial=0)) for column in zip(*scores, strict=True)]
    highest = max(1, *(line[-1] for line in totals))
    rise, run = _tick(highest), _tick(len(scores))
    ceiling = -(-highest // rise) * rise

    def x(hand: int) -> str:
        return f"{LEFT + (WIDTH - LEFT - RIGHT) * hand / len(scores):.1f}"

    def y(total: int) -> str:
        return f"{HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * total / ceiling:.1f}"

    parts = [
        f'<path class="grid" d="M{LEFT} {y(total)}H{WIDTH - RIGHT}"/>'
        f'<text x="{LEFT - 7}" y="{y(total)}" dy="4" text-anchor="end">{total}</text>'
        for total in range(0, ceiling + 1, rise)
    ]
    labels = [(x(hand), HEIGHT - BOTTOM + 17, str(hand)) for hand in range(run, len(scores) + 1, run)]
    labels.append((str((WIDTH + LEFT - RIGHT) // 2), HEIGHT - 3, "hands played"))
    parts += [f'<text x="{at}" y="{down}" text-anchor="middle">{label}</text>' for at, down, label in labels]
    legend = []
    for seat, (name, line) in enumerate(zip(names, totals, strict=True)):
        colour = _COLOURS[seat % len(_COLOURS)]
        pen = f'class="line" stroke="{colour}" stroke-dasharray="{_DASHES[seat % len(_DASHES)]}"'
        points = [(x(hand), y(total)) for hand, total in enumerate(line)]
        parts.append(f'<path {pen} d="M{"L".join(map(" ".join, points))}"/>')
        dotted = points[1:] if len(scores) <= MAX_DOTTED else points[-1:]
        parts += [f'<circle cx="{at}" cy="{down}" r="3" fill="{colour}"/>' for at, down in dotted]
        sample = f'<svg width="30" height="10" aria-hidden="true"><path {pen} d="M2 5H28"/></svg>'
        legend.append(f"<span>{sample} <bdi>{escape(name)}</bdi> <b>{line[-1]}</b></span>")
    return (
        f'<figure><svg class="chart" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
        f'aria-label="Running totals. The table below has the figures.">{"".join(parts)}</svg>\n'
        f"<figcaption>{' '.join(legend)}<br>Running totals: the lowest wins.</figcaption></figure>\n"
    )


def _tick(span: int) -> int:
    """The least of 1, 2, 5, 10, 20, ... that covers `span` in few enough ticks."""
    sizes = accumulate(cycle((2, 2.5, 2)), mul, initial=1.0)
    return next(round(size) for size in sizes if size * MAX_TICKS >= span)
