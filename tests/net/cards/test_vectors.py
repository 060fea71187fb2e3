"""The vectors in docs/proofs.md. Logs already written depend on them, so they never change."""

import tomllib
from hashlib import sha256
from pathlib import Path

import pytest

from eights.engine.cards import mask_of
from eights.net.cards.batch import all_hold
from eights.net.cards.cipher import Cipher, card_point
from eights.net.cards.group import IDENTITY, ORDER, hash_to_point, public_key, read_point, times
from eights.net.cards.proofs import read_claim, read_key, read_tokens
from eights.net.cards.shuffle import read_shuffle
from eights.net.cards.transcript import Transcript

PAGE = (Path(__file__).parents[3] / "docs" / "proofs.md").read_text(encoding="utf-8")
VECTORS = tomllib.loads(PAGE.split("```toml\n")[1].split("```")[0])
CTX = bytes.fromhex(VECTORS["ctx"])
SECRET = int(VECTORS["x"], 16)
KEY = read_point(bytes.fromhex(VECTORS["X"]))


def points(texts):
    return [read_point(bytes.fromhex(text)) if int(text, 16) else IDENTITY for text in texts]


def proof(vector):
    return bytes.fromhex("".join(vector["proof"]))


@pytest.fixture
def confirm(monkeypatch):
    """Asserts that a check holds, and with exactly the challenges that the page gives."""
    seen, challenge = {}, Transcript.challenge
    monkeypatch.setattr(
        Transcript, "challenge", lambda self, name: seen.setdefault(name, challenge(self, name))
    )

    def confirm(vector, check):
        assert all_hold([check])
        assert seen == {name: int(vector[name], 16) for name in "wxyze" if name in vector}

    return confirm


def test_hashed_points():
    for label, vectors in VECTORS["points"].items():
        for index, expected in vectors.items():
            assert bytes(hash_to_point(label, int(index))).hex() == expected
    assert bytes(card_point(107)).hex() == VECTORS["points"]["card"]["107"]


def test_key(confirm):
    key, check = read_key(CTX, proof(VECTORS["key"]))
    assert key == KEY == public_key(SECRET)
    confirm(VECTORS["key"], check)


def test_the_bytes_hashed_for_the_key():
    vector = VECTORS["key"]
    assert int(sha256(bytes.fromhex("".join(vector["hashed"]))).hexdigest(), 16) % ORDER == int(
        vector["e"], 16
    )


@pytest.mark.parametrize("vector", VECTORS["tokens"], ids=["two bases", "an identity base"])
def test_tokens(vector, confirm):
    bases = points(vector["bases"])
    tokens, check = read_tokens(CTX, KEY, bases, proof(vector))
    assert list(tokens) == [times(SECRET, base) for base in bases]
    confirm(vector, check)


@pytest.mark.parametrize("vector", VECTORS["claim"], ids=["a play", "an empty hand"])
def test_claim(vector, confirm):
    cipher = Cipher(*points(vector["cipher"]))
    confirm(vector, read_claim(CTX, KEY, cipher, vector["shown"], mask_of(vector["allowed"]), proof(vector)))


def test_shuffle(confirm):
    vector = VECTORS["shuffle"]
    halves = points(vector["inputs"])
    outputs, check = read_shuffle(CTX, KEY, list(map(Cipher, halves[::2], halves[1::2])), proof(vector))
    assert [card.open(SECRET) for card in outputs] == vector["opens_to"]
    confirm(vector, check)
