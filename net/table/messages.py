"""What peers sign, and the frames that carry it over the wire, in the log and in a saved table."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Generic, NamedTuple, TypeVar

from eights.engine.pack import MAX_SEATS
from eights.net.codec import Family, Hash, digest
from eights.net.identity import Identity
from eights.net.table.charter import PeerIndex, Signature, SignedCharter

MAX_BODY = 20 * 1024  # the largest honest one, a rebuild's blinding with two packs, is under 15 KiB
MAX_FRAME = 256 * 1024  # so that any step fits in one
MAX_PACKET = MAX_FRAME + 1024
MAX_CHAT = 500  # characters

GOODBYE, ABSENT, KICKED, CHEATING = ("goodbye", "absent", "kicked", "cheating")

Peers = Annotated[tuple[PeerIndex, ...], range(MAX_SEATS + 1)]
Hashes = Annotated[tuple[Hash, ...], range(MAX_SEATS + 1)]
Drops = Annotated[tuple[tuple[PeerIndex, Annotated[str, range(9)]], ...], range(MAX_SEATS + 1)]


class Entry(NamedTuple):
    """One peer's part of one step."""

    table: Hash
    author: PeerIndex
    epoch: Hash  # the head that opened it
    step: int  # how many steps come before this one
    prev: Hash
    payload: bytes


class Value(NamedTuple):
    """What a roll decides."""

    step: int
    cut: Hash
    members: Peers
    removed: Drops
    void: bool


class Lock(NamedTuple):
    round: int
    commit: Hash


class Here(NamedTuple):
    table: Hash
    author: PeerIndex
    epoch: Hash
    round: int
    step: int
    head: Hash
    lock: Lock | None
    drop: Drops
    add: Peers


class Pick(NamedTuple):
    table: Hash
    author: PeerIndex
    epoch: Hash
    round: int
    value: Value
    heres: Hashes
    exhibits: Hashes


class Commit(NamedTuple):
    table: Hash
    author: PeerIndex
    epoch: Hash
    round: int
    value: Value
    picks: Hashes


class Position(NamedTuple):
    """Where a peer's log stands, in enough detail to work out what it lacks."""

    rolls: int
    step: int
    head: Hash
    root: int  # the oldest step from which it could follow another branch
    offered: Peers  # whose entries it has for the next step
    votes: Hash  # of the roll messages that it holds


class Ping(NamedTuple):
    table: Hash
    author: PeerIndex
    serial: tuple[int, int]  # restarts, then messages since the last
    position: Position
    ask: PeerIndex | None  # who should send the steps that it lacks
    deaf: Peers  # whom it does not hear directly
    kick: Peers
    returning: bool


class Chat(NamedTuple):
    table: Hash
    author: PeerIndex
    serial: tuple[int, int]
    text: Annotated[str, range(1, MAX_CHAT + 1)]


Vote = Here | Pick | Commit
Body = Entry | Vote | Ping | Chat
BODIES: Family[Body] = Family(Entry, Here, Pick, Commit, Ping, Chat)
B = TypeVar("B", bound=Body, covariant=True)
S = TypeVar("S", bound=Body)


class Signed(NamedTuple):
    """A body and its signature. As a frame of its own, it is a message outside any complete step."""

    body: Annotated[bytes, range(MAX_BODY + 1)]
    signature: Signature

    @property
    def id(self) -> bytes:
        """What is signed, hashed into heads and cited. One body may have many signatures."""
        return digest("body", self.body)


class Step(NamedTuple):
    """A complete step of the log, in roster order."""

    entries: Annotated[tuple[Signed, ...], range(1, MAX_SEATS + 1)]


class Branch(NamedTuple):
    """A complete step that a roll cites, but which need not be part of the log."""

    entries: Annotated[tuple[Signed, ...], range(1, MAX_SEATS + 1)]


class Exhibit(NamedTuple):
    """Proof of cheating: one message that is invalid, or two that one signer must never both sign."""

    messages: Annotated[tuple[Signed, ...], range(1, 3)]

    @property
    def id(self) -> bytes:
        return digest("exhibit", *(message.id for message in self.messages))


class Page(NamedTuple):
    """Frames that the receiver lacks. `more` is the step at which the next page would start."""

    frames: tuple[bytes, ...]
    more: int | None


class Want(NamedTuple):
    step: int


class Watch(NamedTuple):
    """A spectator's ping."""

    position: Position


Frame = SignedCharter | Step | Branch | Signed | Exhibit
FRAMES: Family[Frame] = Family(SignedCharter, Step, Branch, Signed, Exhibit)
REQUESTS: Family[Page | Want | Watch] = Family(Page, Want, Watch, first=8)


@dataclass(frozen=True, slots=True)
class Note(Generic[B]):
    """A message whose signature has been checked."""

    id: bytes
    body: B
    signed: Signed


def sign(identity: Identity, body: S) -> Note[S]:
    data = BODIES.encode(body)
    name = Signed(data, b"").id
    return Note(name, body, Signed(data, identity.sign(name)))


def head_after(prev: bytes, entries: Iterable[bytes]) -> bytes:
    return digest("step", prev, *entries)


def fingerprint(head: bytes) -> str:
    """The start of a head, for players to compare aloud."""
    return head[:10].hex("-", 2)
