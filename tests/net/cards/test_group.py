import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from eights.engine.cards import CARD_COUNT
from eights.net import cores
from eights.net.cards.cipher import ZERO, card_at, card_point, face_down
from eights.net.cards.group import (
    IDENTITY,
    ORDER,
    G,
    hash_to_point,
    new_secret,
    public_key,
    public_sum,
    read_point,
    read_scalar,
    scalar_bytes,
    secret_sum,
    times,
    total,
)
from eights.net.codec import Malformed
from tests.net.cards.support import encrypt, key_pair

FIELD = 2**256 - 2**32 - 977


def by_openssl(scalar):
    key = ec.derive_private_key(scalar % ORDER, ec.SECP256K1()).public_key()
    return key.public_bytes(Encoding.X962, PublicFormat.CompressedPoint)


@pytest.mark.parametrize("add_up", [public_sum, secret_sum])
def test_sums_agree_with_another_library(add_up, rng):
    logs = [1, *(new_secret(rng) for _ in range(5))]
    terms = [(scalar, rng.choice(logs)) for scalar in (1, -1, 0, ORDER, ORDER + 2, -(2**600), *logs)]
    result = add_up([(scalar, public_key(log)) for scalar, log in terms])
    assert bytes(result) == by_openssl(sum(scalar * log for scalar, log in terms))


@pytest.mark.parametrize("add_up", [public_sum, secret_sum])
@pytest.mark.parametrize(("count", "size"), [(1, 150), (2, 39), (2, 41), (3, 61), (16, 150)])
def test_a_sum_shared_among_threads_loses_no_term(add_up, count, size, rng, monkeypatch):
    monkeypatch.setattr(cores, "CORES", count)
    terms = [(new_secret(rng), new_secret(rng)) for _ in range(size)]
    result = add_up([(scalar, public_key(log)) for scalar, log in terms])
    assert bytes(result) == by_openssl(sum(scalar * log for scalar, log in terms))


def test_shared_work_comes_back_in_order_and_so_does_a_helpers_failure(monkeypatch):
    monkeypatch.setattr(cores, "CORES", 4)
    assert cores.spread(pow, [(n, 2) for n in range(99)]) == [n * n for n in range(99)]
    with pytest.raises(ZeroDivisionError):
        cores.spread(divmod, [(1, n) for n in range(98, -1, -1)])


def test_the_identity_is_an_element_like_any_other(rng):
    x, key = key_pair(rng)
    assert key - key == key + public_key(-x) == total([]) == -IDENTITY == IDENTITY + IDENTITY == IDENTITY
    assert key + IDENTITY == total([key, -key, key]) == key
    assert key + key == times(2, key)
    assert times(x, IDENTITY) == times(0, key) == times(ORDER, G) == IDENTITY
    for add_up in (public_sum, secret_sum):
        assert add_up([(x, G), (-1, key), (5, IDENTITY)]).is_identity


def test_arithmetic_leaves_its_arguments_alone(rng):
    x, key = key_pair(rng)
    assert public_sum([(7, key)]) + -key == times(6, key) == public_key(6 * x)


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\0",
        bytes(IDENTITY),
        bytes(G)[:-1],
        bytes(G) + b"\0",
        b"\x04" + bytes(G)[1:],
        b"\x02" + (5).to_bytes(32),  # 5³ + 7 is not a square
        b"\x02" + (FIELD + 1).to_bytes(32),  # 1 is the x of a point, but has one spelling
        ec.derive_private_key(1, ec.SECP256K1())
        .public_key()
        .public_bytes(Encoding.X962, PublicFormat.UncompressedPoint),
    ],
    ids=bytes.hex,
)
def test_bad_points_are_refused(data):
    with pytest.raises(Malformed):
        read_point(data)


@pytest.mark.parametrize(
    "data", [b"", bytes(32), ORDER.to_bytes(32), b"\xff" * 32, b"\x01" * 31, (1).to_bytes(33)], ids=bytes.hex
)
def test_bad_scalars_are_refused(data):
    with pytest.raises(Malformed):
        read_scalar(data)


def test_the_extreme_scalars_pass():
    assert [read_scalar(scalar_bytes(scalar)) for scalar in (1, -1)] == [1, ORDER - 1]


def test_cards_and_generators_are_all_different():
    cards = [card_point(card) for card in range(CARD_COUNT)]
    generators = [hash_to_point("generator", index) for index in range(CARD_COUNT)]
    assert len({G, *cards, *generators}) == 2 * CARD_COUNT + 1
    assert [card_at(point) for point in cards] == list(range(CARD_COUNT))
    assert card_at(G) is card_at(IDENTITY) is None


def test_a_card_opens_only_with_every_key(rng):
    secrets, keys = zip(*(key_pair(rng) for _ in range(3)), strict=True)
    cipher = encrypt(17, total(keys), rng)
    tokens = [times(x, cipher.a) for x in secrets]
    assert cipher.strip(tokens[1:]).open(secrets[0]) == 17
    assert card_at(cipher.strip(tokens).d) == 17
    assert cipher.open(secrets[1] + secrets[2]) is None


def test_ciphertexts_add_up(rng):
    x, key = key_pair(rng)
    first, second = face_down([3, 107], key)
    assert (ZERO + first + second).without([3]).open(x) == 107
    assert (first + second - first).open(x) == 107
    assert (first + second).open(x) is ZERO.open(x) is None
    assert first - first == ZERO
