"""Check one entry against the state before it. Its proofs are returned, to be verified in a batch."""

from collections.abc import Callable
from typing import Any, NamedTuple

from eights.engine.moves import Claim, IllegalMove
from eights.net.cards.batch import Check
from eights.net.cards.group import public_key, read_scalar
from eights.net.cards.proofs import read_claim, read_key, read_tokens
from eights.net.cards.shuffle import read_shuffle
from eights.net.codec import Malformed, decode
from eights.net.steps import statements
from eights.net.steps.dealer import commitment
from eights.net.steps.faults import Fault
from eights.net.steps.state import Stage, State
from eights.net.steps.statements import BlindPayload, HoldPayload, MovePayload


class Reading(NamedTuple):
    value: Any  # what `flow` takes for this stage
    checks: tuple[tuple[str, Check], ...] = ()  # each with the cheat that its failure proves


def read(state: State, author: int, payload: bytes) -> Reading:
    if author not in state.writers:
        raise Fault("out-of-turn")
    try:
        return _READERS[state.stage](state, author, payload)
    except Malformed as error:
        raise Fault("malformed-entry") from error
    except IllegalMove as error:
        raise Fault("illegal-move") from error


def _commit(state: State, author: int, payload: bytes) -> Reading:
    if len(payload) != 32:
        raise Malformed("a commitment has 32 bytes")
    return Reading(payload)


def _reveal(state: State, author: int, payload: bytes) -> Reading:
    if len(payload) != 32 or commitment(state.table, author, payload) != state.commitments[author]:
        raise Fault("wrong-nonce")
    return Reading(payload)


def _keys(state: State, author: int, payload: bytes) -> Reading:
    key, check = read_key(state.context(author), payload)
    return Reading(key, (("bad-key-proof", check),))


def _shuffle(state: State, author: int, payload: bytes) -> Reading:
    deck = state.live_deck
    stock, check = read_shuffle(state.context(author), deck.joint, deck.stock, payload)
    return Reading(stock, (("bad-shuffle-proof", check),))


def _tokens(state: State, author: int, payload: bytes) -> Reading:
    bases = statements.token_bases(state, author)
    tokens, check = read_tokens(state.context(author), state.live_deck.keys[author], bases, payload)
    return Reading(tokens, (("bad-token", check),))


def _move(state: State, author: int, payload: bytes) -> Reading:
    sent = decode(MovePayload, payload)
    move = sent.move()
    claim = state.live_hand.claim(move)
    if claim is None:
        if sent.proof:
            raise Malformed("this move needs no proof")
        return Reading(move)
    key, cipher = state.live_deck.keys[author], statements.claimed(state, claim)
    check = read_claim(state.context(author), key, cipher, claim.shown, claim.allowed, sent.proof)
    return Reading(move, ((_lie(claim), check),))


def _lie(claim: Claim) -> str:
    if claim.drawn:
        return "false-drawn-card"
    return "card-not-held" if claim.shown else "false-nothing-to-play"


def _disclose(state: State, author: int, payload: bytes) -> Reading:
    deck = state.debts[author].deck if state.stage is Stage.RETURN else state.live_deck
    secret = read_scalar(payload)
    if public_key(secret) != deck.keys[author]:
        raise Fault("wrong-key")
    return Reading(secret)


def _hold(state: State, author: int, payload: bytes) -> Reading:
    sent, context, key = decode(HoldPayload, payload), state.context(author), state.live_deck.keys[author]
    mixed, shuffled = read_shuffle(context, key, statements.unplayed(state, key), sent.shuffle)
    held = mixed[: statements.held_count(state, author)]
    same = read_claim(context, key, statements.held_surplus(state, author, held), (), 0, sent.claim)
    return Reading(held, (("bad-shuffle-proof", shuffled), ("false-hand", same)))


def _blind(state: State, author: int, payload: bytes) -> Reading:
    sent, context = decode(BlindPayload, payload), state.context(author)
    key, owned = read_key(context, sent.key)
    shares, uniform = read_tokens(context, key, statements.blinding_bases(state), sent.tokens)
    return Reading(shares, (("bad-blinding", owned), ("bad-blinding", uniform)))


def _tags(state: State, author: int, payload: bytes) -> Reading:
    bases = statements.tag_bases(state, author)
    tokens, check = read_tokens(state.context(author), state.live_deck.keys[author], bases, payload)
    return Reading(tokens, (("bad-tag-token", check),))


_READERS: dict[Stage, Callable[[State, int, bytes], Reading]] = {
    Stage.COMMIT: _commit,
    Stage.REVEAL: _reveal,
    Stage.RETURN: _disclose,
    Stage.KEYS: _keys,
    Stage.SHUFFLE: _shuffle,
    Stage.TOKENS: _tokens,
    Stage.MOVE: _move,
    Stage.DISCLOSE: _disclose,
    Stage.HOLD: _hold,
    Stage.BLIND: _blind,
    Stage.TAGS: _tags,
}
