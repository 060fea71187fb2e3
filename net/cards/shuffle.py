"""The Bayer-Groth shuffle, with the deck as one row (m = 1). The letters are those of docs/proofs.md.

The prover commits to its permutation p, and then, given x, to the powers x^p(i). A product
argument shows that both commitments hold one permutation; a multi-exponentiation argument shows
that the outputs weighted by those powers encrypt the same as the inputs weighted by x, x², ...
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from random import Random
from typing import NamedTuple

from eights.engine.cards import CARD_COUNT
from eights.net.cards.batch import Check, Equation
from eights.net.cards.cipher import Cipher, card_at
from eights.net.cards.group import (
    ORDER,
    G,
    Point,
    Term,
    hash_to_point,
    new_secret,
    public_key,
    secret_sum,
    times,
    total,
)
from eights.net.cards.transcript import Transcript, powers, read_proof, write_proof
from eights.net.cores import helpers


class _Commitments(NamedTuple):
    """The points that follow the output deck in a proof."""

    order: Point
    powers: Point
    factor_masks: Point
    chain_masks: Point
    chain: Point
    power_masks: Point
    masked_a: Point
    masked_d: Point


class _Vector(NamedTuple):
    """Secret values, and a Pedersen commitment to them."""

    values: list[int]
    blind: int
    point: Point


@dataclass(frozen=True, repr=False)
class _Secrets:
    key: Point
    order: list[int]
    rho: list[int]
    fresh: list[Cipher]  # (rho·G, rho·X): adding one re-encrypts a card
    t: int
    t_cipher: Cipher
    factor_masks: _Vector
    deltas: list[int]
    chain_masks: _Vector
    power_masks: _Vector
    order_blind: int
    powers_blind: int
    chain_blind: int


@dataclass(frozen=True)
class Prepared:
    """The half of a shuffle's work that needs no deck. Two proofs from it would reveal both orders."""

    size: int
    key: Point
    _unused: list[_Secrets] = field(repr=False)

    def _take(self) -> _Secrets:
        try:
            return self._unused.pop()  # atomic, so two threads cannot both succeed
        except IndexError:
            raise ValueError("a prepared shuffle can be used only once") from None


def warm_up() -> None:
    """Hash every card and generator to the curve and load the thread pool, ahead of the first deal."""
    helpers()
    card_at(G)
    for index in range(CARD_COUNT):
        _generator(index)


def prepare_shuffle(size: int, key: Point, rng: Random) -> Prepared:
    _check_size(size)

    def draw(count: int) -> list[int]:
        return [new_secret(rng) for _ in range(count)]

    rho, d = draw(size), draw(size)
    deltas = [d[0], *draw(size - 2), 0]
    t = new_secret(rng)
    secrets = _Secrets(
        key=key,
        order=rng.sample(range(size), size),
        rho=rho,
        fresh=[_encrypt_nothing(r, key) for r in rho],
        t=t,
        t_cipher=_encrypt_nothing(t, key),
        factor_masks=_commit(d, new_secret(rng)),
        deltas=deltas,
        chain_masks=_commit([-deltas[i] * d[i + 1] for i in range(size - 1)], new_secret(rng)),
        power_masks=_commit(draw(size), new_secret(rng)),
        order_blind=new_secret(rng),
        powers_blind=new_secret(rng),
        chain_blind=new_secret(rng),
    )
    return Prepared(size, key, [secrets])


def prove_shuffle(
    ctx: bytes, prepared: Prepared, deck: Sequence[Cipher], order: Sequence[int] | None = None
) -> bytes:
    """The shuffled deck and its proof. Output i is input `order[i]`; the order is random by default."""
    size = prepared.size
    if len(deck) != size or (order is not None and (len(order) != size or set(order) != set(range(size)))):
        raise ValueError(f"this shuffle needs {size} cards, and each of them once")
    own = prepared._take()
    order = own.order if order is None else order
    outputs = [deck[source] + fresh for source, fresh in zip(order, own.fresh, strict=True)]
    places = [0] * size  # where each input goes
    for place, source in enumerate(order):
        places[source] = place

    transcript = _statement(ctx, own.key, deck, outputs)
    order_point = _commit_order(places, own.order_blind)
    x = transcript.add([order_point]).challenge("x")
    x_powers = powers(x, size + 1)
    b = _commit([x_powers[source + 1] for source in order], own.powers_blind)
    y, z = transcript.add([b.point]).challenge("y"), transcript.challenge("z")

    factors = [(y * (source + 1) + x_powers[source + 1] - z) % ORDER for source in order]
    products = _running_products(factors)
    d, deltas, u = own.factor_masks, own.deltas, own.power_masks
    chain = _commit(
        [deltas[i] - factors[i] * deltas[i - 1] - products[i - 1] * d.values[i] for i in range(1, size)],
        own.chain_blind,
    )
    # Summed over the inputs, not the outputs: in a first shuffle they all have the same A.
    masks = [u.values[place] for place in places]
    masked = own.t_cipher + Cipher(
        secret_sum(zip(masks, [card.a for card in deck], strict=True)),
        secret_sum(zip(masks, [card.d for card in deck], strict=True)),
    )
    commitments = _Commitments(
        order_point, b.point, d.point, own.chain_masks.point, chain.point, u.point, masked.a, masked.d
    )
    e = transcript.add(commitments[2:]).challenge("e")

    f = _answers(e, b.values, u.values)
    answers = [
        *_answers(e, factors, d.values),
        *_answers(e, products, deltas)[1:-1],  # the verifier knows the first and the last
        *f,
        e * (y * own.order_blind + b.blind) + d.blind,
        e * chain.blind + own.chain_masks.blind,
        e * b.blind + u.blind,
        sum(weight * r for weight, r in zip(f, own.rho, strict=True)) - own.t,
    ]
    return write_proof([*_halves(outputs), *commitments], answers)


def read_shuffle(
    ctx: bytes, key: Point, deck: Sequence[Cipher], data: bytes
) -> tuple[tuple[Cipher, ...], Check]:
    """The shuffled deck, not to be trusted before `all_hold` has passed the check."""
    deck, size = tuple(deck), len(deck)
    _check_size(size)
    points, answers = read_proof(data, 2 * size + len(_Commitments._fields), 3 * size + 2)
    outputs = tuple(map(Cipher, points[: 2 * size : 2], points[1 : 2 * size : 2]))
    commitments = _Commitments(*points[2 * size :])
    return outputs, lambda: _equations(ctx, key, deck, outputs, commitments, answers)


def _equations(
    ctx: bytes,
    key: Point,
    deck: Sequence[Cipher],
    outputs: Sequence[Cipher],
    sent: _Commitments,
    answers: list[int],
) -> list[Equation]:
    size = len(deck)
    transcript = _statement(ctx, key, deck, outputs)
    x = transcript.add([sent.order]).challenge("x")
    y, z = transcript.add([sent.powers]).challenge("y"), transcript.challenge("z")
    e = transcript.add(sent[2:]).challenge("e")

    g, middle, f = answers[:size], answers[size : 2 * size - 2], answers[2 * size - 2 : -4]
    factors_blind, chain_blind, powers_blind, tau = answers[-4:]
    x_powers = powers(x, size + 1)[1:]
    product = _running_products(y * i + power - z for i, power in enumerate(x_powers, 1))[-1]
    h = [g[0], *middle, e * product]
    links = [e * h[i] - h[i - 1] * g[i] for i in range(1, size)]

    def opens(values: Iterable[int], blind: int) -> Equation:
        return _pedersen([-value for value in values], -blind)

    def same_cards(masked: Point, base: Point, before: list[Point], after: list[Point]) -> Equation:
        return [
            (1, masked),
            (tau, base),
            *zip([e * power for power in x_powers], before, strict=True),
            *zip([-weight for weight in f], after, strict=True),
        ]

    factors = opens([value + e * z for value in g], factors_blind)
    return [
        [(1, sent.factor_masks), (e * y, sent.order), (e, sent.powers), *factors],
        [(1, sent.chain_masks), (e, sent.chain), *opens(links, chain_blind)],
        [(1, sent.power_masks), (e, sent.powers), *opens(f, powers_blind)],
        same_cards(sent.masked_a, G, [card.a for card in deck], [card.a for card in outputs]),
        same_cards(sent.masked_d, key, [card.d for card in deck], [card.d for card in outputs]),
    ]


def _check_size(size: int) -> None:
    if not 2 <= size <= CARD_COUNT:
        raise ValueError(f"a shuffle takes 2 to {CARD_COUNT} cards, not {size}")


def _statement(ctx: bytes, key: Point, deck: Sequence[Cipher], outputs: Sequence[Cipher]) -> Transcript:
    return Transcript("shuffle", ctx).add([key], _halves(deck), _halves(outputs))


def _halves(deck: Sequence[Cipher]) -> list[Point]:
    return [half for card in deck for half in (card.a, card.d)]


def _encrypt_nothing(r: int, key: Point) -> Cipher:
    return Cipher(public_key(r), times(r, key))


@cache
def _generator(index: int) -> Point:
    return hash_to_point("generator", index)


def _pedersen(values: Sequence[int], blind: int) -> list[Term]:
    return [(blind, G), *[(value, _generator(index)) for index, value in enumerate(values)]]


def _commit(values: list[int], blind: int) -> _Vector:
    return _Vector(values, blind, secret_sum(_pedersen(values, blind)))


def _commit_order(places: Sequence[int], blind: int) -> Point:
    """A commitment to the numbers p(i), by additions alone, and as many of them for any order.

    The generator at the place of the k-th input is in k of these running sums.
    """
    running_sums = accumulate(_generator(place) for place in reversed(places))
    return total([public_key(blind), *running_sums])


def _running_products(factors: Iterable[int]) -> list[int]:
    return list(accumulate(factors, lambda product, factor: product * factor % ORDER))


def _answers(e: int, values: Sequence[int], masks: Sequence[int]) -> list[int]:
    return [e * value + mask for value, mask in zip(values, masks, strict=True)]
