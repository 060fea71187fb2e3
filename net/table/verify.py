"""Run a log through the ledger, and require it to be, frame for frame, what the ledger would write."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from eights.net.codec import Malformed
from eights.net.roll.box import Charge
from eights.net.steps.faults import CHEATS
from eights.net.steps.state import State
from eights.net.table.charter import SignedCharter
from eights.net.table.ledger import Ledger
from eights.net.table.messages import BODIES, FRAMES, Entry, Exhibit, Frame, Signed, Step

MAX_ROLL_FRAMES = 2048  # an ordinary roll of ten peers has about 25
MAX_ROLL_BYTES = 16 * 1024 * 1024

Verdict = Literal["valid", "invalid", "unfinished"]
Observer = Callable[[State, Sequence[Frame]], None]


class CutShort(Malformed):
    """The file ends in the middle of a frame."""


class Problem(NamedTuple):
    step: int
    peer: int | None  # only where its own signature proves the blame
    code: str  # a key of CHEATS, or "damaged" or "cut-short"
    detail: str


class Findings(NamedTuple):
    verdict: Verdict
    state: State | None  # after the last step that holds; None if not even the charter does
    problems: list[Problem]  # the cheats that the table removed are in `state.removals`


def verify_log(
    frames: Iterable[bytes],
    observe: Observer = lambda state, frames: None,
    vouched: Callable[[int], bool] = lambda hand: False,
) -> Findings:
    """`observe` sees each step that holds, in order, with the state after it.

    `vouched` names the hands, counted from 0, whose proofs someone else is checking. The findings
    mean nothing until they have; and if one of those is false, this may raise anything.
    """
    return _Verification(observe, vouched).run(frames)


class _Proved(Exception):
    """A part of the log itself is invalid, and bears its author's signature."""

    def __init__(self, cheats: Iterable[tuple[int, str]]) -> None:
        self.cheats = sorted(cheats)


class _Verification:
    def __init__(self, observe: Observer, vouched: Callable[[int], bool]) -> None:
        self._observe, self._vouched = observe, vouched
        self._ledger: Ledger | None = None
        self._state: State | None = None
        self._unmatched: deque[Frame] = deque()  # read from the file, not yet recorded by the ledger
        self._roll_bytes = 0
        self._roll_ids: set[bytes] = set()

    def run(self, frames: Iterable[bytes]) -> Findings:
        try:
            try:
                for data in frames:
                    self._take(data)
            finally:
                self._settle()  # a false proof that was waiting for its batch comes before any later fault
        except _Proved as proved:
            return Findings("invalid", self._state, self._blame(proved.cheats))
        except Malformed as error:
            return self._after(error)
        if self._state is None:
            return self._after(Malformed("there is nothing after the header"))
        return Findings("valid" if self._state.sealed else "unfinished", self._state, self._exhibited())

    def _after(self, error: Malformed) -> Findings:
        state = self._state
        step = state.step if state else 0
        if state and not state.sealed and isinstance(error, CutShort):
            cut = Problem(step, None, "cut-short", str(error))
            return Findings("unfinished", state, [*self._exhibited(), cut])
        detail = "there is more after the seal" if state and state.sealed else str(error)
        return Findings("invalid", state, [Problem(step, None, "damaged", detail)])

    def _exhibited(self) -> list[Problem]:
        """The cheats shown by evidence at the end of a log, which no roll has acted on."""
        ledger = self._ledger
        return self._blame(sorted(ledger.box.accusations().items())) if ledger else []

    def _blame(self, cheats: Iterable[tuple[int, str]]) -> list[Problem]:
        assert self._state
        return [Problem(self._state.step, peer, code, CHEATS[code]) for peer, code in cheats]

    def _take(self, data: bytes) -> None:
        frame, ledger = FRAMES.decode(data), self._ledger
        self._unmatched.append(frame)
        if ledger is None or isinstance(frame, SignedCharter):
            if ledger or not isinstance(frame, SignedCharter):
                raise Malformed("a log has one charter, at its start")
            self._ledger = Ledger(frame, self._record)
        elif ledger.state.sealed:
            raise Malformed("there is more after the seal")
        elif isinstance(frame, Step):
            self._take_step(ledger, frame)
        else:
            self._take_roll(ledger, frame, len(data))

    def _take_step(self, ledger: Ledger, frame: Step) -> None:
        tip, first = ledger.tip, BODIES.decode(frame.entries[0].body)
        if first.table != tip.state.table:
            ledger.authenticate(frame.entries[0])  # which refuses it, and says why
        if ledger.frozen:
            raise Malformed("play goes on before a roll call is complete")
        if not isinstance(first, Entry) or first.prev != tip.state.head:
            raise Malformed("an entry does not follow the one before it: one is missing, repeated or moved")
        ledger.take(frame, trusted=self._vouched(len(tip.state.results)))
        if ledger.tip is tip:
            raise Malformed("a step does not have one entry from each of its writers, in order")
        if len(ledger.tip.state.results) > len(ledger.state.results):
            self._settle()

    def _take_roll(self, ledger: Ledger, frame: Frame, size: int) -> None:
        if not ledger.frozen:
            self._settle()
            ledger.frozen, self._roll_bytes, self._roll_ids = True, 0, set()
        self._roll_bytes += size
        if self._roll_bytes > MAX_ROLL_BYTES or len(self._unmatched) > MAX_ROLL_FRAMES:
            raise Malformed("a roll call is longer than any real one")
        box, chain = ledger.box, ledger.chain
        steps = len(chain.nodes)
        for message in frame.messages if isinstance(frame, Exhibit) else ():
            ledger.authenticate(message)  # the ledger skips an exhibit that the frames before it have implied
        ledger.take(frame)
        ledger.settle()
        if isinstance(frame, Signed) and isinstance(charge := box.valid.get(Exhibit((frame,)).id), Charge):
            raise _Proved([(charge.author, box.proofs[charge])])
        if isinstance(frame, Signed | Exhibit):
            belongs = frame.id in box.valid and frame.id not in self._roll_ids
            self._roll_ids.add(frame.id)
        else:
            belongs = len(chain.nodes) > steps
        if not belongs:
            raise Malformed("a roll call holds a message that does not belong there")

    def _settle(self) -> None:
        """Verify the proofs that are waiting for their batch."""
        ledger = self._ledger
        if ledger and not ledger.frozen:
            ledger.settle()
            invalid = [(entry.body, code) for entry, code in ledger.chain.invalid.values()]
            if cheats := [(entry.author, code) for entry, code in invalid if entry.prev == ledger.state.head]:
                raise _Proved(cheats)

    def _record(self, state: State, frames: Sequence[Frame]) -> None:
        follows = state.step == (self._state.step + 1 if self._state else 0)
        if not follows or not all(self._unmatched and _alike(self._unmatched.popleft(), f) for f in frames):
            raise Malformed("a roll call is not written as its votes require")
        self._state = state
        self._observe(state, frames)


def _alike(read: Frame, wanted: Frame) -> bool:
    """A cheat can sign one body in two ways, so an exhibit need not repeat the signature seen before it."""
    if isinstance(read, Exhibit) and isinstance(wanted, Exhibit):
        return read.id == wanted.id
    return type(read) is type(wanted) and read == wanted
