"""The invariants, checked from above: the referee hears every packet and knows every secret."""

from collections import defaultdict
from functools import lru_cache

from eights.engine.cards import cards_in
from eights.net.cards.group import ORDER, G
from eights.net.codec import Malformed
from eights.net.roll.value import clash
from eights.net.steps.state import Stage
from eights.net.table.messages import BODIES, FRAMES, REQUESTS, Entry, Here, Page, Signed, Vote
from eights.net.table.verify import verify_log


@lru_cache(maxsize=256)
def contents(packet):
    """The body of a lone message, or the bodies in any other packet as a list."""
    try:
        if REQUESTS.claims(packet):
            request = REQUESTS.decode(packet)
            inner = map(contents, request.frames) if isinstance(request, Page) else ()
            return [body for item in inner for body in (item if type(item) is list else [item])]
        frame = FRAMES.decode(packet)
        if isinstance(frame, Signed):
            return BODIES.decode(frame.body)
        return [BODIES.decode(signed.body) for signed in frame[0]]
    except Malformed:
        return []


class Referee:
    def __init__(self, world):
        self.world = world
        self.signed = defaultdict(dict)  # by author: its entries and votes, as an ordered set
        self.served = {}  # the seat that each ciphertext was opened for
        self.next_epoch = {}
        self.two_outcomes = False  # of one roll
        self._seen = {}  # by machine: the epoch and state when last inspected
        self._counted = set()

    @property
    def cheats(self):
        return {machine.peer.me for machine in self.world.machines if not machine.honest}

    def equivocators(self):
        return {
            author
            for author, bodies in self.signed.items()
            if author in self.cheats and any(clash(a, b) for a in bodies for b in bodies)
        }

    def overhear(self, machine, packet):
        body = contents(packet)
        if isinstance(body, Entry | Vote) and body.author == machine.peer.me:
            earlier = self.signed[body.author]
            if body not in earlier:
                if machine.honest:
                    self._check_signing(machine, body, earlier)
                earlier[body] = None
                self.world.on_signed(machine, body)
        return body

    def _check_signing(self, machine, body, earlier):
        for other in earlier:
            cheat = clash(body, other) or clash(other, body)
            assert not cheat, f"an honest peer signed proof against itself: {cheat}"
            frozen = isinstance(body, Entry) and isinstance(other, Here) and other.epoch == body.epoch
            assert not frozen or body.step < other.step, "an honest peer played on after its HERE"
        state = machine.state
        if isinstance(body, Entry) and body.prev == state.head and state.stage is Stage.TOKENS:
            for cipher, seat in zip(state.deck.stock, state.deck.serving, strict=False):
                if cipher.a != G:  # a lone discard is not shuffled: everyone knows it
                    assert self.served.setdefault(cipher, seat) == seat, "one ciphertext went to two seats"

    def restarted(self, machine):
        self._seen.pop(machine, None)
        peer = machine.peer
        for body in self.signed[peer.me] if machine.honest else ():
            if isinstance(body, Entry) and body.epoch == peer.ledger.chain.epoch:
                assert body.prev in peer.heads, "a restart lost the log beneath the peer's own entry"

    def inspect(self, machine):
        ledger, state = machine.peer.ledger, machine.state
        if not machine.honest:
            return
        assert ledger.box.cheats.keys() <= self.cheats, "an honest peer was convicted"
        epoch, before = self._seen.get(machine, (None, None))
        if state is before:
            return
        self._seen[machine] = ledger.chain.epoch, state
        if before and state.rolls > before.rolls:
            self._check_roll(machine, epoch, before, state)
        self._count_cards(state)

    def _check_roll(self, machine, epoch, before, state):
        for removal in state.removals:
            assert removal.reason != "cheating" or removal.peer in self.cheats, "an honest peer was blamed"
        if state.rolls > before.rolls + 1:
            return
        opening = machine.peer.ledger.chain.opening
        if self.next_epoch.setdefault(epoch, opening.head) != opening.head:
            self.two_outcomes = True
            assert self.equivocators(), "two rolls were carried in one epoch, and nobody can be blamed"
        for peer in set(opening.members) - set(before.members):
            assert before.out[peer] == "absent", "a peer that was out for the match came back"
            assert opening.hand is None, "a peer was added in mid-hand"
        if machine.peer.me in set(before.members) & set(opening.members):
            kept = machine.peer.heads[before.step : before.step + 1] == [before.head]
            assert kept or self.equivocators(), "a peer that stays was rolled back"
            if len(before.match.scores) > len(opening.match.scores):
                assert opening.stage is Stage.DISCLOSE or opening.sealed, "a scored hand was undone"

    def _count_cards(self, state):
        """Open the hands and the stock whenever the stock is new: with the pile, they are the pack."""
        if state.stage is not Stage.MOVE:
            return
        hand, deck = state.hand, state.deck
        assert len(deck.stock) == hand.stock
        assert sum(hand.counts) + hand.stock + len(hand.pile) == hand.pack.size
        mark = deck.attempt, deck.joint, deck.stock[-1:]
        if mark in self._counted:
            return
        self._counted.add(mark)
        secrets = {}
        for machine in self.world.machines:
            secret = machine.peer.vault.secrets.get(deck.attempt)
            if secret and machine.peer.me in state.members:
                secrets.setdefault(machine.peer.me, []).append(secret)
        if any(len(secrets.get(peer, ())) != 1 for peer in state.members):
            return  # a twin has two
        joint = sum(secrets[peer][0] for peer in state.members) % ORDER
        cards = [*hand.pile, *(cipher.open(joint) for cipher in deck.stock)]
        for seat, here in enumerate(hand.present):
            if here:
                (secret,) = secrets[state.owner(seat)]
                cards += cards_in(deck.left_of(seat, (cipher.open(secret) for cipher in deck.received[seat])))
        assert sorted(cards) == cards_in(hand.pack.cards), "cards were not conserved"

    def audit(self, machine):
        findings = verify_log(machine.store.frames())
        assert findings.verdict == ("valid" if machine.state.sealed else "unfinished"), findings.problems
        assert findings.state.head == machine.state.head
        assert findings.state.removals == machine.state.removals
        assert {problem.peer for problem in findings.problems} <= self.cheats
        return findings
