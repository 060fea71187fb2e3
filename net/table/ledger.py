"""The one verifier. Players, spectators, a resumed table and the auditor all feed frames to a Ledger."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from eights.net.codec import Malformed
from eights.net.identity import signed_by
from eights.net.roll.box import Box, Charge
from eights.net.steps import flow
from eights.net.steps.membership import after_roll
from eights.net.steps.state import State
from eights.net.table.chain import Chain, Node
from eights.net.table.charter import SignedCharter
from eights.net.table.messages import (
    BODIES,
    Body,
    Branch,
    Entry,
    Exhibit,
    Frame,
    Note,
    Signed,
    Step,
    Vote,
    head_after,
)

MAX_EARLY = 32  # entries kept, for each author, that came before the step beneath them

Record = Callable[[State, Sequence[Frame]], None]


class Ledger:
    """`record(state, frames)` is called for each verified step of the log, with the state after it.

    A roll can cut the log short, in which case `state.step` goes back and replaces all from there on.
    """

    tip: Node

    def __init__(self, signed: SignedCharter, record: Record, me: int | None = None) -> None:
        self._me = me
        self._record = record
        state = flow.opening(signed)
        self._early: list[deque[Note[Entry]]] = [deque(maxlen=MAX_EARLY) for _ in state.charter.roster]
        self._open(state)
        record(state, [signed])

    @property
    def state(self) -> State:
        return self.head.state

    @property
    def settled(self) -> bool:
        return self.tip is self.head and self.chain.verified and len(self.chain.invalid) == len(self._charged)

    @property
    def clutter(self) -> int:
        """How many messages were taken in this epoch that did not extend the log."""
        return self._aside + len(self.box.seen)

    def owing(self) -> list[int]:
        return [peer for peer in self.state.writers if peer not in self.head.offers]

    def take(self, frame: Frame, trusted: bool = False) -> Note[Body] | None:
        """Raises Malformed for junk. Returns a message that came alone, if it is news worth passing on."""
        match frame:
            case Step(entries) | Branch(entries):
                self._step(entries, trusted)
            case Exhibit(messages) if frame.id not in self.box.seen:
                self.settle()
                self.box.accuse(Charge.of(*map(self.authenticate, messages)))
                self.settle()
            case Signed():
                return self._alone(frame, trusted)
        return None

    def authenticate(self, signed: Signed, body: Body | None = None) -> Note[Any]:
        """Check that one of this table's peers signed it. `body` saves decoding it a second time."""
        body, name, state = body or BODIES.decode(signed.body), signed.id, self.state
        if body.table != state.table or body.author >= len(state.charter.roster):
            raise Malformed("a message belongs to another table")
        if not signed_by(state.charter.roster[body.author].key, name, signed.signature):
            raise Malformed("a signature does not match")
        return Note(name, body, signed)

    def add(self, note: Note[Any], trusted: bool) -> bool:
        """Take an entry or a vote whose signature is good; say whether it is worth passing on."""
        if isinstance(note.body, Entry):
            first = self._entry(note, trusted)
            self._follow()
            return first
        self.settle()
        first = not self.box.signed_by(note.body.author, type(note.body), note.body.round)
        self.box.vote(note)
        first = first and note.id in self.box.seen and note.body.round <= self.box.horizon
        self.settle()
        return first

    def settle(self) -> None:
        """Verify all that is waiting, record it, and adopt a roll if one is carried."""
        self.chain.verify()
        for name in sorted(self.chain.invalid.keys() - self._charged):
            self._charged.add(name)
            self.box.accuse(Charge.of(self.chain.invalid[name][0]))
        while self._clashes:
            self.box.accuse(self._clashes.pop())
        self.box.wake()
        self.tip = next(node for node in self.tip.line() if node.state.head in self.chain.nodes)
        if self.box.valid and self._me in self.box.members:
            # I stop here: from a later head, an auditor would have forgotten steps that the roll cites.
            self.frozen, self.tip = True, self.head
        self._move_to(self.tip)
        if self.box.certificate:
            self._adopt()
        elif not self.box.valid:
            self.chain.forget_below(self.head)

    def _open(self, state: State) -> None:
        self.chain = Chain(state)
        self.box = Box(self.chain)
        self.head = self.chain.root  # verified and recorded
        self.tip = self.chain.root  # ahead of it by the steps whose proofs are waiting
        self.frozen = False  # the tip stays where it is, though the tree may grow
        self._aside = 0
        self._charged: set[bytes] = set()
        self._clashes: list[Charge] = []

    def _alone(self, signed: Signed, trusted: bool) -> Note[Body] | None:
        body = BODIES.decode(signed.body)
        if isinstance(body, Entry):
            node = self.chain.nodes.get(body.prev)
            if (signed.id in node.readings) if node else body.step < self.chain.root.state.step:
                return None
        elif not isinstance(body, Vote):
            raise Malformed("only entries and votes belong in a log")
        elif body.epoch != self.chain.epoch or signed.id in self.box.seen:
            return None
        note = self.authenticate(signed, body)
        return note if self.add(note, trusted) else None

    def _entry(self, entry: Note[Entry], trusted: bool) -> bool:
        node = self.chain.nodes.get(entry.body.prev)
        if node is None:
            early = self._early[entry.body.author]
            if entry in early:
                return False
            early.append(entry)
            return True
        first = node.offers.get(entry.body.author)
        if first:
            self._compare(first, entry)
            return False
        if entry.body.author not in node.state.members:
            return False
        self._read(node, entry, trusted)
        self._complete_offers(node)
        return True

    def _complete_offers(self, node: Node) -> None:
        if not node.child and all(peer in node.offers for peer in node.state.writers):
            self.chain.complete(node, tuple(node.offers[peer] for peer in node.state.writers))

    def _step(self, signed: Sequence[Signed], trusted: bool) -> None:
        bodies = [body for entry in signed if isinstance(body := BODIES.decode(entry.body), Entry)]
        if len(bodies) < len(signed) or len({body.prev for body in bodies}) > 1:
            raise Malformed("these entries are not one step")
        node = self.chain.nodes.get(bodies[0].prev)
        if node is None or head_after(bodies[0].prev, (entry.id for entry in signed)) in self.chain.nodes:
            return
        entries = tuple(map(self.authenticate, signed, bodies))
        for entry in entries:
            self._compare(node.offers.get(entry.body.author, entry), entry)
            self._read(node, entry, trusted)
        self.chain.complete(node, entries)
        self._complete_offers(node)
        self._follow()

    def _read(self, node: Node, entry: Note[Entry], trusted: bool) -> None:
        self._aside += node is not self.tip or entry.body.author in node.offers
        self.chain.read(node, entry, trusted)

    def _compare(self, first: Note[Entry], second: Note[Entry]) -> None:
        if first.id != second.id and first.body.author not in self.box.cheats:
            self._clashes.append(Charge.of(first, second))

    def _follow(self) -> None:
        """Take the entries that came early, and move the tip along the first side that it saw of any fork."""
        while True:
            while self.tip.child and not self.frozen:
                self.tip = self.tip.child
            due = [entry for early in self._early for entry in early if entry.body.prev in self.chain.nodes]
            if not due:
                break
            for entry in due:
                self._early[entry.body.author].remove(entry)
                self._entry(entry, trusted=False)
        if self._clashes or self.box.seen:
            self.settle()

    def _move_to(self, target: Node) -> None:
        if target is not self.head:
            for node in target.above(self.head):
                self._record(node.state, [Step(tuple(entry.signed for entry in node.entries))])
            self.head = target

    def _adopt(self) -> None:
        box = self.box
        value = box.certificate[0].body.value
        cut = self.chain.nodes[value.cut]
        state = after_roll(cut.state, value, box.convictions())
        self._move_to(cut)
        self._record(state, box.frames(box.certificate, cut))
        self._open(state)
        if not state.sealed:
            for charge in box.cheats.values():
                if len(charge.notes) == 2:  # it needs no context, so it holds in any epoch
                    self.box.accuse(charge)
            self._follow()
