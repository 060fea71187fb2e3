import tomllib
from pathlib import Path

import pytest

import eights.net
from tests.net.faults import chaos

BATCH = 10


@pytest.mark.parametrize("first", range(0, 200, BATCH))
def test_random_faults_break_no_invariant(first):
    endings = [chaos.run(seed) for seed in range(first, first + BATCH)]
    assert "sealed" in endings


def test_each_weakening_still_fits_the_source():
    """Or `scripts/faults.py --weaken` would test code that it had not changed."""
    weakenings = tomllib.loads(Path(__file__).with_name("weakenings.toml").read_text("utf-8"))
    for name, weakening in weakenings.items():
        source = Path(eights.net.__file__).parent.joinpath(weakening["file"]).read_text("utf-8")
        assert all(source.count(old) == 1 for old, _ in weakening["edits"]), name
