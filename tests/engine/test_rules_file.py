"""Rules as files, as data from the network, and in words."""

import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eights.engine.explain import differences, effect_label, explain
from eights.engine.pack import most_seats
from eights.engine.rules import (
    CLASSIC,
    EFFECT_SETTINGS,
    KEYS,
    SETTINGS,
    Effect,
    RulesError,
    amend,
    rules_from_data,
)
from eights.engine.rules_file import MAX_FILE, PRESETS, load_rules, parse_rules, saved_rules, to_toml
from tests.engine.random_rules import random_rules
from tests.engine.tables import cards

CLEAN = """\
draw = "until-playable"
ranks = ["7", "8", "9", "10", "J", "Q", "K", "A"]
[cards.K]
name_suit = true
[cards.10]
skip = true
[cards.QS]
draw = 5
"""
AS_TYPED = """\ufeff# ours\r
Extends = 'Classic'\r
DRAW = "Until_Playable"\r
ranks = ["ace", 7, 8, 9, "T", "j", "queens", "K"]\r
[Cards.king]\r
Name-Suit = true\r
[cards.T]\r
\tskip=true\r
[cards."queen of spades"]\r
draw = 5"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "house.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_rules(str(path))

    return load


def test_a_file_as_people_type_it_reads_like_a_clean_one(load):
    assert load(AS_TYPED) == load(CLEAN)
    assert (load(CLEAN).name, load(CLEAN).draw) == ("house", "until-playable")


def test_a_table_replaces_its_parents_and_a_cards_replaces_its_ranks(load):
    rules = load('extends = "party"\n[cards.4]\n[cards.2]\nskip = true\n[cards.QS]\n')
    assert [rules.effect(card) for card in cards("4H 2H QH QS")] == [
        Effect(skip=s) for s in (False, True, True, False)
    ]
    assert (rules.announce_penalty, rules.effect(7).wild) == (2, True)


MISTAKES = {
    'stakcing = "any"': "stakcing is not a key. Did you mean stacking?",
    'stacking = "same-rnak"': 'stacking cannot be "same-rnak". Did you mean same-rank?',
    "stacking = true": 'stacking cannot be true. Use "off" or "same-rank" or "any"',
    'extends = "prty"': "Did you mean party?",
    "extends = 3": "extends cannot be 3",
    "jokers = 3": "jokers cannot be 3. Use a whole number from 0 to 2",
    "jokers = true": "jokers cannot be true",
    "decks = 1.0": "decks cannot be 1.0",
    'hand_size = "5"': "without quotes",
    "play_sets = 1": "Use true or false",
    "target_score = -1": "target_score cannot be -1",
    'name = " "': "name is empty",
    "name = 3": "name must be text",
    f'name = "{"x" * 61}"': "Shorten it to 60",
    "ranks = []": "at least one rank",
    'ranks = ["7", 7]': "twice",
    'ranks = ["kign"]': "Did you mean king?",
    'ranks = ["joker"]': "jokers = 2",
    'ranks = ["A"]': "takes 15 cards, but the pack has 8. Lower hand_size",
    'draw = "one"\nDraw = "one"': "draw is given twice",
    "skip = true": "put it under a line such as [cards.Q]",
    "cards = 3": "cards must be tables",
    "[card.8]": "Did you mean cards?",
    "[cards]\n8 = 2": "cards.8 must be a table",
    "[cards.qeen]": "cards.qeen is not a card. Did you mean queen?",
    "[cards.K]\n[cards.king]": "second table for K",
    "[cards.K]\nrevers = true": "cards.K.revers is not a key. Did you mean reverse?",
    '[cards.K]\nstacking = "any"': "move it above the first [cards...] line",
    "[cards.K]\nagain = true\nskip = true": "cards.K has again",
    "[cards.K]\nagain = true\ndraw = 1": "cards.K has again",
    "[cards.K]\ndraw = 100": "cards.K.draw cannot be 100",
    'ranks = ["A"]\nhand_size = 1\n[cards.A]\npoints = 0': "can never be reached",
    "jokers = 1\nstacking = any": "The line reads: stacking = any.",
    "name = “Friday”": "straight quotes",
    '"\\u001b[2J" = 1': r"\x1b[2J is not a key",
    "a = " + "[" * 5000: "too deeply nested",
    "jokers = " + "9" * 5000: "far too long",
    "jokers = 0x" + "f" * 5000: "a huge number",
    "a." * 20_000 + "a = 1": "dots",
    "#" * (MAX_FILE + 1): "over 64 KiB",
    "jokers = 1".encode("utf-16"): "encoding UTF-8",
}


@pytest.mark.parametrize("content", MISTAKES, ids=lambda content: ascii(content[:30]))
def test_a_mistake_is_refused_with_the_file_the_key_and_the_remedy(load, content):
    with pytest.raises(RulesError) as caught:
        load(content)
    assert "house.toml: " in str(caught.value)
    assert MISTAKES[content] in str(caught.value)
    assert str(caught.value).isprintable()


def test_presets_files_and_saved_names(tmp_path):
    (tmp_path / "Friday Night.toml").write_text("jokers = 2")
    (tmp_path / "folder.toml").mkdir()
    assert [path.stem for path in saved_rules(tmp_path)] == ["Friday Night"]
    assert saved_rules(tmp_path / "missing") == []
    assert load_rules("friday-night", tmp_path).jokers == 2
    assert load_rules("Mau_Mau").name == "mau-mau"
    for typed, message in [
        ("pary", "Did you mean party"),
        ("a\0b", "no preset"),
        (str(tmp_path), "Cannot read"),
    ]:
        with pytest.raises(RulesError, match=message):
            load_rules(typed, tmp_path)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_seats_ten(preset):
    assert most_seats(load_rules(preset)) == 10
    assert load_rules(preset).description


def test_party_and_mau_mau():
    def labels(name):
        return {card: effect_label(effect) for card, effect in load_rules(name).cards.items()}

    assert labels("party") == {"2": "+2", "4": "+4", "8": "wild", "Q": "skip", "K": "rev"}
    assert labels("mau-mau") == {"7": "+2", "8": "skip", "J": "wild"}
    assert len(load_rules("mau-mau").one_pack()) == 32


def test_rules_survive_json_and_toml():
    odd = replace(CLASSIC, name='"\\\x7f\x1b🂡', description="." * 1000, cards={})
    for rules in [
        odd,
        *map(load_rules, PRESETS),
        *(random_rules(random.Random(seed), 2) for seed in range(40)),
    ]:
        assert rules_from_data(json.loads(json.dumps(rules.to_data()))) == rules
        assert parse_rules(to_toml(rules), "unnamed") == rules


def test_data_must_be_whole():
    data = CLASSIC.to_data()
    assert data["cards"] == {"8": {"wild": True, "name_suit": True, "points": 50}}
    with pytest.raises(RulesError, match="must be text"):
        rules_from_data(data | {"name": "\ud800"})
    del data["jokers"]
    with pytest.raises(RulesError, match="jokers is missing"):
        rules_from_data(data)


WORDS = st.sampled_from([*KEYS, "8", "QS", "auto", *(setting.key for setting in EFFECT_SETTINGS)])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.binary(max_size=2) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS | st.integers(), inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.sampled_from(KEYS), JUNK)
def test_junk_is_refused_or_becomes_rules_that_round_trip(key, junk):
    for data in (junk, CLASSIC.to_data() | {key: junk}, CLASSIC.to_data() | {"cards": {"8": junk}}):
        try:
            rules = rules_from_data(data)
        except RulesError:
            continue
        assert rules_from_data(rules.to_data()) == rules


def test_no_rule_can_change_without_the_explanation_changing():
    changes = [{s.key: choice} for s in SETTINGS for choice in s.choices] + [{"ranks": [7, 8]}]
    for name in ("5", "8", "8S"):
        changes += [{"cards": {name: {s.key: choice}}} for s in EFFECT_SETTINGS for choice in s.choices]
    variants = {
        json.dumps(rules.to_data()): rules for rules in (amend(CLASSIC, change) for change in changes)
    }
    assert len({tuple(explain(rules)) for rules in variants.values()}) == len(variants)
    assert [rules for rules in variants.values() if not differences(rules)] == [CLASSIC]


def test_differences_come_first():
    told = explain(load_rules("last-card"))
    assert told[0] == "Eights have no effect."
    assert told.index("Tens skip the next player.") < told.index("If you can't play, draw one card.")


def test_the_reference_names_every_key_and_its_examples_load():
    page = (Path(__file__).parents[2] / "docs" / "rules.md").read_text("utf-8")
    for key in (*KEYS[:-1], *PRESETS, *(setting.key for setting in EFFECT_SETTINGS)):
        assert f"`{key}`" in page
    (example,) = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    assert parse_rules(example, "example").effect(cards("QS")[0]).draw == 5
