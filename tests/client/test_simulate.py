"""`eights simulate` and `eights rules`, through the command line."""

import json

import pytest

from eights.client.cli import main
from eights.engine.rules_file import PRESETS


@pytest.fixture
def eights(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("EIGHTS_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)

    def run(line, exit_code=0):
        assert main(line.split()) == exit_code
        out, err = capsys.readouterr()
        return err if exit_code else json.loads(out) if "--json" in line else out

    return run


def test_a_seed_gives_the_same_result_and_trace_whatever_the_jobs(eights, tmp_path):
    line = "simulate --rules party --seats steady,random,random --games 520 --json --seed"
    one, two = (eights(f"{line} 5 --jobs {jobs} --trace {jobs}.jsonl") | {"seconds": 0} for jobs in (1, 2))
    assert one == two
    assert (tmp_path / "1.jsonl").read_bytes() == (tmp_path / "2.jsonl").read_bytes()
    eights(f"{line} 6 --games 1 --trace other.jsonl")
    assert (tmp_path / "other.jsonl").read_text() not in (tmp_path / "1.jsonl").read_text()


def test_a_long_run_gives_the_same_figures_in_errands_and_without_a_record(eights):
    line = "simulate --rules switch --seats random,random --games 4100 --json --seed 2"
    alone, shared = (eights(f"{line} {way}") | {"seconds": 0} for way in ("--jobs 1 --trace t", "--jobs 2"))
    assert alone == shared and shared["games"] == sum(shared["turns"].values())


def test_the_figures_are_those_of_the_trace(eights, tmp_path):
    (tmp_path / "tight.toml").write_text(
        'extends = "party"\nranks = [2, 3, 4, 5, 6]\nempty_stock = "play-out"'
    )
    for rules in ("tight.toml", "mau-mau"):
        result = eights(
            f"simulate --rules {rules} --seats steady,random,random --games 200 --seed 1 --json --trace t"
        )
        hands = [json.loads(line) for line in (tmp_path / "t").read_text().splitlines()]
        kinds = [[event["type"] for event in hand["events"]] for hand in hands]
        assert [hand["dealer"] for hand in hands] == [game % 3 for game in range(200)]
        assert result["moves"] == sum(len(kind) - kind.count("reshuffle") for kind in kinds)
        assert result["reshuffled"] == sum("reshuffle" in kind for kind in kinds)
        assert result["ends"]["blocked"] == sum(hand["end"] == "blocked" for hand in hands)
        assert result["reshuffled"] + result["ends"]["blocked"] > 0
        best = [[seat for seat in range(3) if hand["scores"][seat] == min(hand["scores"])] for hand in hands]
        wins = [sum(1 / len(seats) for seats in best if seat in seats) for seat in range(3)]
        assert result["wins"] == pytest.approx(wins)
        assert result["by_bot"]["random"]["rate"] == pytest.approx((wins[1] + wins[2]) / 200)
        dealt = sum(1 / len(seats) for game, seats in enumerate(best) if game % 3 in seats)
        assert result["by_place"][0]["rate"] == pytest.approx(dealt / 200)
        assert result["by_seat"][0]["points"]["mean"] == sum(hand["scores"][0] for hand in hands) / 200
        assert sum(result["turns"].values()) == 200
        seat = result["by_seat"][0]
        assert seat["low"] < seat["rate"] < seat["high"] < seat["low"] + 0.14


@pytest.mark.parametrize("games", [1, 50])
def test_the_page(eights, games):
    page = eights(f"simulate --games {games}")
    for part in ("seed", "95% interval", "The dealer", "Turns in a hand", "###", "blocked", "reshuffle"):
        assert part in page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--seats steady", "2 to 10 seats"),
        ("--seats steady,shrap", "Did you mean 'sharp'?"),
        ("--rules prty", "Did you mean party?"),
        ("--rules small.toml", "small.toml: Dealing 5 cards to each of 4 seats"),
        ("--trace nowhere/t", "Cannot write the trace"),
        ("--trace small.toml", "is not a trace"),
    ],
)
def test_bad_input(eights, tmp_path, options, message):
    small = "ranks = [2, 3, 4, 5]\ndecks = 1"
    (tmp_path / "small.toml").write_text(small)
    assert message in eights(f"simulate --games 1 {options}", exit_code=2)
    assert (tmp_path / "small.toml").read_text() == small


def test_rules_lists_presets_and_saved_files_even_broken_ones(eights, tmp_path):
    folder = tmp_path / "home" / "rules"
    folder.mkdir(parents=True)
    (folder / "friday.toml").write_text('description = "Ours\\u001b[2J\\u202e"\njokers = 1')
    (folder / "broken.toml").write_text("jokres = 1")
    assert [entry["name"] for entry in eights("rules --json")] == [*PRESETS, "broken", "friday"]
    listing = " ".join(eights("rules").split())
    assert "Did you mean jokers?" in listing
    for text in (listing, eights("rules friday")):
        assert "Ours" in text and "\x1b" not in text and "\u202e" not in text
    assert eights("rules friday --json")["jokers"] == 1


def test_rules_explains_the_differences_first(eights):
    text = eights("rules party")
    assert text.index("Different from classic") < text.index("Queens skip") < text.index("As in classic")
    assert "Different" not in eights("rules classic")
    assert eights("rules party --json")["cards"]["4"] == {"draw": 4}
