"""English that the rules, the story and the reports all need."""

from collections.abc import Iterable


def listed(items: Iterable[str], last: str = "and") -> str:
    """Such as "Ana, Ben and Cy"."""
    *rest, final = list(items) or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final


def counted(number: float, noun: str) -> str:
    """Such as "1 card" or "2 cards"."""
    return f"{number:,.10g} {noun}{'' if number == 1 else 's'}"
