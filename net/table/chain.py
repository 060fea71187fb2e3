"""The recent steps of one epoch, as a tree: the log's own line, and any branches beside it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from eights.net.cards.batch import Check, all_hold
from eights.net.steps import flow
from eights.net.steps.faults import Fault
from eights.net.steps.readers import Reading, read
from eights.net.steps.state import State
from eights.net.table.messages import Entry, Note, head_after

Floors = tuple[int, ...]
_FLOORS = 4


@dataclass(slots=True, eq=False)
class Node:
    """A head.

    Its first floor is the latest step that every member has signed on top of, so no honest member's
    log can be shorter. Each further floor is the first floor of the one before. A roll may cite nothing
    below the second floor of its deepest log, and by the fourth no honest peer can need anything.
    """

    state: State
    parent: "Node | None"
    entries: tuple[Note[Entry], ...]
    signed: dict[int, Floors]  # by member: the step that it last signed on top of, then that one's floors
    child: "Node | None" = None  # the first step completed on top of it
    offers: dict[int, Note[Entry]] = field(default_factory=dict)  # each author's first entry on top of it
    readings: dict[bytes, Any] = field(default_factory=dict)  # of entries not found invalid, by id

    @property
    def floors(self) -> Floors:
        return min(self.signed.values())

    def line(self) -> Iterator["Node"]:
        """This node and those beneath it, newest first."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def above(self, base: "Node") -> list["Node"]:
        """The nodes of this line that `base` does not have, oldest first."""
        shared = set(base.line())
        return [node for node in self.line() if node not in shared][::-1]

    def meet(self, other: "Node") -> "Node":
        shared = set(other.line())
        return next(node for node in self.line() if node in shared)


class Chain:
    """Steps are applied at once and their proofs verified later, in one batch: see `verify`."""

    def __init__(self, state: State) -> None:
        self.epoch = state.head
        self.opening = state
        self.root = Node(state, None, (), dict.fromkeys(state.members or (0,), (state.step,) * _FLOORS))
        self.nodes = {state.head: self.root}
        self.invalid: dict[bytes, tuple[Note[Entry], str]] = {}  # with the cheat that each proves, by id
        self._unverified: list[tuple[Node, Note[Entry], str, Check]] = []

    @property
    def verified(self) -> bool:
        return not self._unverified

    def read(self, node: Node, entry: Note[Entry], trusted: bool) -> None:
        """Take an entry on top of `node`. The proofs of a `trusted` one were made or verified by me."""
        node.offers.setdefault(entry.body.author, entry)
        if entry.id in node.readings or entry.id in self.invalid:
            return
        try:
            node.readings[entry.id], checks = self._reading(node, entry.body)
        except Fault as fault:
            self.invalid[entry.id] = entry, fault.code
        else:
            self._unverified += [(node, entry, *check) for check in checks if not trusted]

    def cheat_in(self, entry: Entry) -> str | None:
        """What this entry proves against its author, if anything. It does not join the tree."""
        try:
            checks = self._reading(self.nodes[entry.prev], entry).checks
        except Fault as fault:
            return fault.code
        return next((code for code, check in checks if not all_hold([check])), None)

    def complete(self, node: Node, entries: tuple[Note[Entry], ...]) -> None:
        """Make the step of these entries, which have been read, unless it turns out to be invalid."""
        if not entries or tuple(entry.body.author for entry in entries) != node.state.writers:
            return
        if flow.opens_cards(node.state):
            self.verify()
        if node.state.head not in self.nodes or any(entry.id not in node.readings for entry in entries):
            return
        head = head_after(node.state.head, (entry.id for entry in entries))
        if head not in self.nodes:
            values = {entry.body.author: node.readings[entry.id] for entry in entries}
            floors = (node.state.step, *node.floors[:-1])
            signed = node.signed | dict.fromkeys(values, floors)
            self.nodes[head] = Node(flow.advance(node.state, head, values), node, entries, signed)
            node.child = node.child or self.nodes[head]

    def verify(self) -> None:
        """Verify every waiting proof. An entry that fails is marked, and all built on it is dropped."""
        waiting, self._unverified = self._unverified, []
        if not waiting or all_hold([check for *_, check in waiting]):
            return
        for node, entry, code, check in waiting:
            if node.state.head in self.nodes and entry.id in node.readings and not all_hold([check]):
                self.invalid[entry.id] = entry, code
                del node.readings[entry.id]
                self._keep(n for n in self.nodes.values() if not any(entry in m.entries for m in n.line()))

    def forget_below(self, head: Node) -> None:
        floor = head.floors[-1]
        if floor > self.root.state.step:
            self.root = root = next(node for node in head.line() if node.state.step == floor)
            self._keep(node for node in self.nodes.values() if root in node.line())
            for node in list(root.line())[1:]:
                node.child = None  # or the cycles would outlive many hands, waiting for the collector
            root.parent = None

    def _reading(self, node: Node, entry: Entry) -> Reading:
        if (entry.epoch, entry.step) != (self.epoch, node.state.step):
            raise Fault("malformed-entry")
        return read(node.state, entry.author, entry.payload)

    def _keep(self, nodes: Iterable[Node]) -> None:
        self.nodes = {node.state.head: node for node in nodes}
        for node in self.nodes.values():
            if node.child and node.child.state.head not in self.nodes:
                node.child = None
