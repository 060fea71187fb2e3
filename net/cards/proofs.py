"""Schnorr proofs of a key, of tokens and of claims. The letters are those of docs/proofs.md.

Each `read_` function raises Malformed for bytes that are no proof at all. Otherwise it returns a
Check, and nothing that it read may be trusted before `all_hold` has passed that.
"""

from collections.abc import Sequence
from random import Random

from eights.engine.cards import Card, cards_in, mask_of
from eights.net.cards.batch import Check, Equation
from eights.net.cards.cipher import Cipher, card_point
from eights.net.cards.group import (
    IDENTITY,
    G,
    Point,
    new_secret,
    public_key,
    public_sum,
    times,
    total,
)
from eights.net.cards.transcript import Transcript, powers, read_proof, write_proof


def prove_key(ctx: bytes, x: int, rng: Random) -> bytes:
    """The key x·G, with proof that its author knows x, and so did not build it from others' keys."""
    k = new_secret(rng)
    key, commitment = public_key(x), public_key(k)
    e = _key_challenge(ctx, key, commitment)
    return write_proof([key, commitment], [k + e * x])


def read_key(ctx: bytes, data: bytes) -> tuple[Point, Check]:
    (key, commitment), (s,) = read_proof(data, 2, 1)
    return key, lambda: [_knows_key(key, commitment, _key_challenge(ctx, key, commitment), s)]


def _key_challenge(ctx: bytes, key: Point, commitment: Point) -> int:
    return Transcript("key", ctx).add([key], [commitment]).challenge("e")


def _knows_key(key: Point, commitment: Point, e: int, s: int) -> Equation:
    return [(1, commitment), (e, key), (-s, G)]


def prove_tokens(ctx: bytes, x: int, bases: Sequence[Point], rng: Random) -> bytes:
    """x times each base, with one Chaum-Pedersen proof for them all."""
    tokens = [times(x, base) for base in bases]
    transcript, weights = _token_weights(ctx, public_key(x), bases, tokens)
    k = new_secret(rng)
    commitments = [public_key(k), times(k, public_sum(zip(weights, bases, strict=True)))]
    e = transcript.add(commitments).challenge("e")
    return write_proof(_sent(tokens + commitments), [k + e * x])


def read_tokens(
    ctx: bytes, key: Point, bases: Sequence[Point], data: bytes
) -> tuple[tuple[Point, ...], Check]:
    bases = tuple(bases)
    live = [not base.is_identity for base in bases]
    points, (s,) = _read_sent(data, [*live, True, any(live)], 1)
    *tokens, on_g, on_bases = points

    def equations() -> list[Equation]:
        transcript, weights = _token_weights(ctx, key, bases, tokens)
        e = transcript.add([on_g, on_bases]).challenge("e")
        same_secret = [(1, on_bases)]
        for weight, base, token in zip(weights, bases, tokens, strict=True):
            same_secret += [(e * weight, token), (-s * weight, base)]
        return [_knows_key(key, on_g, e, s), same_secret]

    return tuple(tokens), equations


def _token_weights(
    ctx: bytes, key: Point, bases: Sequence[Point], tokens: Sequence[Point]
) -> tuple[Transcript, list[int]]:
    """The weights depend on the tokens, or two wrong tokens could be made to cancel."""
    transcript = Transcript("tokens", ctx).add([key], bases, tokens)
    return transcript, powers(transcript.challenge("w"), len(bases))


class Nonces:
    """A claim needs a nonce, and its product, for each card that it may hide. They can be made ahead."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._unused: dict[Card, tuple[int, Point]] = {}

    def prepare(self, cards: Sequence[Card]) -> None:
        for card in cards:
            if card not in self._unused:
                nonce = new_secret(self._rng)
                self._unused[card] = nonce, times(nonce, card_point(card))

    def take(self, cards: Sequence[Card]) -> list[tuple[int, Point]]:
        """Never the same one twice: two answers from one nonce would show whether the card is held."""
        self.prepare(cards)
        return list(map(self._unused.pop, cards))


def prove_claim(
    ctx: bytes,
    x: int,
    cipher: Cipher,
    shown: Sequence[Card],
    allowed: int,
    held: int,
    rng: Random,
    prepared: Nonces | None = None,
) -> bytes:
    """Proof that `cipher` holds the cards `shown`, and otherwise only cards of the mask `allowed`.

    `held` is the mask of those others. A false claim is not refused here: its proof fails.
    """
    hidden = _hidden(shown, allowed)
    k = new_secret(rng)
    nonces = (prepared or Nonces(rng)).take(hidden)
    on_cards = total([times(k, cipher.a), *(product for _, product in nonces)])
    commitments = [public_key(k), on_cards]
    e = _claim_challenge(ctx, public_key(x), cipher, shown, hidden, commitments)
    # Both answers are worked out for every card, so that the work is the same whichever are held.
    answers = [(nonce, nonce + e)[held >> card & 1] for (nonce, _), card in zip(nonces, hidden, strict=True)]
    return write_proof(_sent(commitments), [k + e * x, *answers])


def read_claim(
    ctx: bytes, key: Point, cipher: Cipher, shown: Sequence[Card], allowed: int, data: bytes
) -> Check:
    shown, hidden = tuple(shown), _hidden(shown, allowed)
    live = bool(hidden) or not cipher.a.is_identity
    (on_g, on_cards), (s, *answers) = _read_sent(data, [True, live], 1 + len(hidden))

    def equations() -> list[Equation]:
        e = _claim_challenge(ctx, key, cipher, shown, hidden, [on_g, on_cards])
        contents = [(1, on_cards), (e, cipher.without(shown).d), (-s, cipher.a)]
        contents += [(-answer, card_point(card)) for answer, card in zip(answers, hidden, strict=True)]
        return [_knows_key(key, on_g, e, s), contents]

    return equations


def _hidden(shown: Sequence[Card], allowed: int) -> list[Card]:
    """Were a shown card allowed too, it could be "held" minus one times, and shown by anyone."""
    return cards_in(allowed & ~mask_of(shown))


def _claim_challenge(
    ctx: bytes,
    key: Point,
    cipher: Cipher,
    shown: Sequence[Card],
    hidden: Sequence[Card],
    commitments: Sequence[Point],
) -> int:
    transcript = Transcript("claim", ctx, shown, hidden)
    return transcript.add([key], [cipher.a, cipher.d], commitments).challenge("e")


def _sent(points: Sequence[Point]) -> list[Point]:
    """The identity never travels. Where a base is the identity, the reader knows the product."""
    return [point for point in points if not point.is_identity]


def _read_sent(data: bytes, sent: Sequence[bool], scalars: int) -> tuple[list[Point], list[int]]:
    points, answers = read_proof(data, sum(sent), scalars)
    remaining = iter(points)
    return [next(remaining) if was_sent else IDENTITY for was_sent in sent], answers
