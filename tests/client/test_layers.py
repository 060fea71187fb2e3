"""What each part of the client may touch, as docs/architecture.md tells it."""

import pytest

from tests.test_layers import ROOT, importers

SHARED = {"bots", "session"}  # any part may use these, and the modules at the top of client/
MAY_USE = {
    "audit": SHARED,
    "bots": set(),
    "doctor": set(),
    "line": SHARED,
    "replay": SHARED | {"audit", "line"},
    "screens": SHARED | {"audit", "replay"},
    "session": {"bots"},
    "simulate": {"bots"},
}
PARTS = {path.parent.name for path in ROOT.glob("client/*/__init__.py")}


@pytest.mark.parametrize("part", sorted(PARTS - {"commands"}))
def test_a_part_uses_only_those_below_it(part):
    barred = (f"eights.client.{other}" for other in PARTS - MAY_USE[part] - {part})
    assert importers(*barred, under=[f"client/{part}"]) == set()


def test_only_the_screens_know_the_terminal_library():
    assert importers("prompt_toolkit") == importers("prompt_toolkit", under=["client/screens/kit"])
