"""One peer's secrets: the cards that it can open, and the payloads that only it can write."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from eights.engine.cards import Card, cards_in, mask_of, twins
from eights.engine.errors import EightsError
from eights.engine.moves import Move, Play
from eights.engine.view import SeatView
from eights.net.cards.cipher import Cipher
from eights.net.cards.group import Point, new_secret, scalar_bytes
from eights.net.cards.proofs import Nonces, prove_claim, prove_key, prove_tokens
from eights.net.cards.shuffle import Prepared, prepare_shuffle, prove_shuffle, read_shuffle
from eights.net.codec import encode
from eights.net.steps import statements
from eights.net.steps.dealer import commitment
from eights.net.steps.state import Stage, State
from eights.net.steps.statements import BlindPayload, HoldPayload, MovePayload


class PlayedElsewhere(EightsError):
    def __init__(self) -> None:
        super().__init__(
            "This seat has been played from another copy of its saved table, which has the keys to its "
            "cards. Resume from that copy."
        )


class Vault:
    """Every `state` given to it must have been verified in full."""

    def __init__(self, me: int, rng: Random, keep: Callable[[bytes, int], None]) -> None:
        self.secrets: dict[bytes, int] = {}  # by attempt
        self._me = me
        self._rng = rng
        self._keep = keep
        self._opened: dict[Cipher, Card] = {}
        self._prepared: dict[tuple[int, Point], Prepared] = {}
        self.nonces = Nonces(rng)

    def view(self, state: State, seat: int) -> SeatView:
        hand, deck = state.live_hand, state.live_deck
        received = [self._open(cipher, deck.attempt) for cipher in deck.received[seat]]
        drawn = received[-1] if hand.just_drew and hand.turn == seat else None
        return SeatView(hand, seat, deck.left_of(seat, received), drawn)

    def prepare(self, state: State) -> None:
        """Do most of my coming shuffle while the others do theirs."""
        if state.stage is Stage.SHUFFLE and self._me in state.live_deck.shufflers:
            job = len(state.live_deck.stock), state.live_deck.joint
            if job not in self._prepared:
                self._prepared = {job: prepare_shuffle(*job, self._rng)}

    def move(self, state: State, move: Move) -> bytes:
        hand = state.live_hand
        view = self.view(state, hand.turn)
        view.check(move)
        if isinstance(move, Play) and view.drawn is None:
            move = replace(move, cards=self._any_twins(move.cards, view.cards))
        claim = hand.claim(move)
        if claim is None:
            return encode(MovePayload.of(move, b""))
        inside = mask_of([view.drawn]) if claim.drawn and view.drawn is not None else view.cards
        proof = prove_claim(
            state.context(self._me),
            self._key(state),
            statements.claimed(state, claim),
            claim.shown,
            claim.allowed,
            inside & claim.allowed,
            self._rng,
            self.nonces,
        )
        return encode(MovePayload.of(move, proof))

    def payload(self, state: State) -> bytes:
        """My part of any step but a move."""
        me, rng, context = self._me, self._rng, state.context(self._me)
        match state.stage:
            case Stage.COMMIT:
                return commitment(state.table, me, scalar_bytes(self._fresh(state.attempt)))
            case Stage.REVEAL:
                return scalar_bytes(self._secret(state.attempt))
            case Stage.RETURN:
                return scalar_bytes(self._secret(state.debts[me].deck.attempt))
            case Stage.KEYS:
                self._opened.clear()
                return prove_key(context, self._fresh(state.attempt), rng)
            case Stage.SHUFFLE:
                self.prepare(state)
                return prove_shuffle(context, self._prepared.popitem()[1], state.live_deck.stock)
            case Stage.TOKENS:
                return prove_tokens(context, self._key(state), statements.token_bases(state, me), rng)
            case Stage.DISCLOSE:
                return scalar_bytes(self._key(state))
            case Stage.HOLD:
                seats = state.charter.seats_of(me)
                return self._hold(state, sum(self.view(state, seat).cards for seat in seats))
            case Stage.BLIND:
                blind = new_secret(rng)  # never kept: nothing later needs it
                shares = prove_tokens(context, blind, statements.blinding_bases(state), rng)
                return encode(BlindPayload(prove_key(context, blind, rng), shares))
            case Stage.TAGS:
                return prove_tokens(context, self._key(state), statements.tag_bases(state, me), rng)
        raise AssertionError(state.stage)

    def _hold(self, state: State, mine: int) -> bytes:
        context, key = state.context(self._me), state.live_deck.keys[self._me]
        cards, deck = statements.unplayed_cards(state), statements.unplayed(state, key)
        order = self._rng.sample(range(len(cards)), len(cards))
        order.sort(key=lambda index: not mine >> cards[index] & 1)  # stable, so each part stays random
        shuffle = prove_shuffle(context, prepare_shuffle(len(deck), key, self._rng), deck, order)
        held = read_shuffle(context, key, deck, shuffle)[0][: mine.bit_count()]
        surplus = statements.held_surplus(state, self._me, held)
        claim = prove_claim(context, self._key(state), surplus, (), 0, 0, self._rng)
        return encode(HoldPayload(shuffle, claim))

    def _any_twins(self, cards: tuple[Card, ...], held: int) -> tuple[Card, ...]:
        """Always playing the first of two like cards would tell the others who may hold the second."""
        chosen = []
        for card in cards:
            chosen.append(self._rng.choice(cards_in(twins(card) & held)))
            held ^= 1 << chosen[-1]
        return tuple(chosen)

    def _fresh(self, attempt: bytes) -> int:
        if attempt not in self.secrets:
            self.secrets[attempt] = new_secret(self._rng)
            self._keep(attempt, self.secrets[attempt])
        return self.secrets[attempt]

    def _key(self, state: State) -> int:
        return self._secret(state.live_deck.attempt)

    def _secret(self, attempt: bytes) -> int:
        if attempt not in self.secrets:
            raise PlayedElsewhere
        return self.secrets[attempt]

    def _open(self, cipher: Cipher, attempt: bytes) -> Card:
        card = self._opened.get(cipher)
        if card is None:
            card = cipher.open(self._secret(attempt))
            if card is None:  # every shuffle and token beneath it was verified, so the key is the wrong one
                raise PlayedElsewhere
            self._opened[cipher] = card
        return card
