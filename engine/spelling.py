"""Reading what people write in a rules file, and quoting it back to them."""

import re
from collections.abc import Iterable


def fold(typed: object) -> str:
    """What is left of a word when letter case, spaces, hyphens and underscores do not count."""
    return re.sub(r"[\s_-]", "", typed).lower() if isinstance(typed, str) else ""


def quote(value: object, bare: bool = False) -> str:
    """Someone's value as they would have typed it: short, and with no control characters."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        shown = repr(value[:40])[1:-1] + ("..." if len(value) > 40 else "")
        return shown if bare and value else f'"{shown}"'
    if isinstance(value, int) and abs(value) > 10**20:
        return "a huge number"
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    return str(value)[:40]


def nearest(typed: object, spellings: Iterable[str]) -> str:
    """The question "Did you mean ...? ", or nothing if no spelling is near."""
    from difflib import get_close_matches  # only a mistake pays for this import

    known = {fold(spelling): spelling for spelling in spellings}
    close = get_close_matches(fold(typed)[:40], known, n=1, cutoff=0.55)
    return f"Did you mean {known[close[0]]}? " if close else ""
