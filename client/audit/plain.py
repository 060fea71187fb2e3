"""A report as lines of text."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from eights.client.audit.report import Report
from eights.client.text import width

_NUMBER = re.compile(r"\d{1,9}")


def report_lines(report: Report, columns: int | None = None) -> Iterator[str]:
    """With no `columns`, each paragraph is one line, which suits a pipe or a screen reader."""

    def wrapped(text: str, lead: str = "") -> list[str]:
        if not columns:
            return [lead + text]
        indent = " " * len(lead)
        return textwrap.wrap(
            lead + text, columns, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )

    yield from wrapped(f"{report.verdict.upper()}. {report.headline}")
    for paragraph in report.summary:
        yield from wrapped(paragraph)
    for section in report.sections:
        yield from ("", section.title)
        yield from _aligned(section.table)
        for point in section.points:
            yield from wrapped(point, "  - ")


def numeric_columns(rows: Sequence[Sequence[str]]) -> list[bool]:
    """Which columns, under their headings, hold only numbers."""
    return [all(_NUMBER.fullmatch(cell or "0") for cell in column[1:]) for column in zip(*rows, strict=True)]


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths, numeric = [max(map(width, column)) for column in zip(*rows, strict=True)], numeric_columns(rows)
    for row in rows:
        gaps = [" " * (room - width(cell)) for cell, room in zip(row, widths, strict=True)]
        cells = [
            gap + cell if right else cell + gap for cell, gap, right in zip(row, gaps, numeric, strict=True)
        ]
        yield f"  {'  '.join(cells)}".rstrip()
