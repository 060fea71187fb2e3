"""The `?` page: the keys of the screen at hand, and the rules in plain words."""

from collections.abc import Iterable

from eights.client.screens.commands import Command
from eights.client.screens.kit.canvas import pad
from eights.client.screens.kit.dialogs import Page
from eights.client.screens.kit.menu import Row, paragraphs
from eights.client.screens.kit.screen import Stage
from eights.client.session.snapshot import Terms
from eights.client.text import counted
from eights.engine.explain import as_in_classic, differences
from eights.engine.rules import CLASSIC

_HOW_TO = (
    "To play with friends, everyone runs eights on the same network. One chooses “Host a table”, and "
    "it shows up on the others' home screens.",
    "At the table, choose a card with the arrows and press Enter, or type it (8h), or click it. The "
    "cards that you can play are raised. Press h for a hint, and ? for all the keys.",
    "Nobody can peek or stack the pack, not even the host: every program shuffles, and checks every "
    "move. “Past games” can prove it afterwards.",
)


def help_page(stage: Stage, commands: Iterable[Command], terms: Terms | None) -> Page:
    listed = [key for key in commands if key.help]
    half = (len(listed) + 1) // 2

    def rows(room: int) -> list[Row]:
        cells = [[(pad(key.shown, 7), "key"), (pad(key.help, room // 2 - 7), "")] for key in listed]
        keys: list[Row] = [[span for cell in cells[row::half] for span in cell] for row in range(half)]
        return [*keys, [], *terms_rows(terms, room)] if terms else keys

    return Page(stage, "Keys and rules" if terms else "Keys", rows)


def how_to_play(stage: Stage) -> Page:
    def rows(room: int) -> list[Row]:
        advice = [row for text in _HOW_TO for row in (*paragraphs([text], room), [])]
        return [*advice, *terms_rows(Terms(CLASSIC), room, with_table=False)]

    return Page(stage, "How to play", rows)


def terms_rows(terms: Terms, room: int, with_table: bool = True) -> list[Row]:
    """All that a player agrees to, starting with what would surprise one who knows the classic game."""
    rules = terms.rules
    table = [f"The match is {counted(terms.hands, 'hand')}, whatever the score."] if terms.hands else []
    if terms.timer:
        table.append(f"A move may take {counted(terms.timer, 'second')}. Miss it and you sit out the hand.")
    rows = paragraphs([f"Rules: {rules.name}"], room, "strong")
    rows += paragraphs([rules.description] if rules.description else [], room, "dim")
    if special := table + differences(rules):
        rows += [*paragraphs(special, room, bullet="● "), [], [("As in the classic game", "strong")]]
    grace = [f"A player who goes missing is waited for {counted(terms.grace, 'second')}."] * with_table
    return rows + paragraphs(as_in_classic(rules) + grace, room, bullet="· ")
