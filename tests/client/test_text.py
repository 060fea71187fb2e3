import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eights.client.text import check_name, clean_name, clip, counted, listed, quote, safe, width
from eights.engine.errors import UsageError

HARMFUL = "\x00\x07\x08\x1b\x7f\x9b\r\n\t\u2028\u202e\u2066\u200f\u061c\udc80"


@pytest.mark.parametrize("character", HARMFUL, ids=ascii)
def test_controls_and_bidi_marks_become_harmless(character):
    assert safe(f"a{character}b") in ("a b", "a\ufffdb")


@pytest.mark.parametrize("text", ["Zoë", "李雷", "👩‍👩‍👧", "می‌خواهم", "<b>[red]{x}"])
def test_honest_text_is_left_alone(text):
    assert safe(text) == text


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(max_size=30), st.integers(0, 20))
def test_clipped_text_fits(text, columns):
    clipped = clip(safe(text), columns)
    assert 0 <= width(clipped) <= columns
    assert clipped == safe(text) or width(safe(text)) > columns


def test_wide_characters_take_two_columns():
    assert (width("李雷"), clip("李雷和韩梅梅", 6)) == (4, "李雷…")


def test_a_name_is_tidied():
    assert check_name("  Zoe\u0308   B ") == "Zoë B"
    assert clean_name("x" * 99) == "x" * 24


@pytest.mark.parametrize("typed", ["", "   ", "\u200d", "A\x1b[31m", "x" * 25])
def test_a_name_that_cannot_be_used_whole_is_refused(typed):
    with pytest.raises(UsageError, match="The name"):
        check_name(typed)


def test_phrases():
    assert [listed("abc"[:n]) for n in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert [counted(n, "card") for n in (1, 0.5, 1000)] == ["1 card", "0.5 cards", "1,000 cards"]
    assert len(quote("\x1b" * 10**6)) < 70
