"""Replay a log through the ledger, and require it to be, byte for byte, what the ledger would write."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from eights.net.codec import Malformed
from eights.net.steps.faults import CHEATS
from eights.net.steps.state import State
from eights.net.store.logfile import CutShort
from eights.net.table.charter import SignedCharter
from eights.net.table.ledger import Ledger
from eights.net.table.messages import BODIES, FRAMES, Entry, Exhibit, Frame, Signed, Step

MAX_ROLL_BYTES = 16 * 1024 * 1024

Verdict = Literal["valid", "invalid", "unfinished"]
Observer = Callable[[State, Sequence[Frame]], None]


class Problem(NamedTuple):
    step: int
    peer: int | None  # only where its own signature proves the blame
    code: str  # a key of CHEATS, or "damaged" or "cut-short"
    detail: str


class Findings(NamedTuple):
    verdict: Verdict
    state: State | None  # after the last step that holds; None if not even the charter does
    problems: list[Problem]  # the cheats that the table removed are in `state.removals`


def verify_log(frames: Iterable[bytes], observe: Observer = lambda state, frames: None) -> Findings:
    """`observe` sees each step that holds, in order, with the state after it."""
    return _Verification(observe).run(frames)


class _Verification:
    def __init__(self, observe: Observer) -> None:
        self._observe = observe
        self._ledger: Ledger | None = None
        self._state: State | None = None
        self._unmatched: deque[bytes] = deque()  # read from the file, not yet recorded by the ledger
        self._roll_bytes = 0

    def run(self, frames: Iterable[bytes]) -> Findings:
        fault: Malformed | None = None
        try:
            for data in frames:
                self._take(data)
        except Malformed as error:
            fault = error
        try:
            cheats = self._cheats()
        except Malformed as error:
            fault, cheats = error, []
        state, ledger = self._state, self._ledger
        step = state.step if state else 0
        sealed = bool(state and state.sealed)
        if cheats and ledger and not ledger.frozen:
            return Findings("invalid", state, cheats)  # as a step of the log, not as an exhibit after it
        if fault and (sealed or not isinstance(fault, CutShort)):
            detail = "there is more after the seal" if sealed else str(fault)
            return Findings("invalid", state, [Problem(step, None, "damaged", detail)])
        cut = [Problem(step, None, "cut-short", str(fault))] if fault else []
        return Findings("valid" if sealed else "unfinished", state, cheats + cut)

    def _take(self, data: bytes) -> None:
        frame, ledger = FRAMES.decode(data), self._ledger
        self._unmatched.append(data)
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
        if ledger.frozen or not isinstance(first, Entry) or first.prev != tip.state.head:
            raise Malformed(
                "an entry does not follow from the one before it: one is missing, repeated or moved"
            )
        ledger.take(frame)
        if ledger.tip is tip:
            raise Malformed("a step is invalid")
        if ledger.chain.verified:
            ledger.settle()

    def _take_roll(self, ledger: Ledger, frame: Frame, size: int) -> None:
        if not ledger.frozen:
            if self._cheats():
                raise Malformed("a step is invalid")
            ledger.frozen, self._roll_bytes = True, 0
        self._roll_bytes += size
        box, chain = ledger.box, ledger.chain
        before = len(box.valid) + len(chain.nodes)
        ledger.take(frame)
        ledger.settle()
        # An exhibit may be no news: the frames before it can show the same cheat.
        counted = (
            frame.id in box.valid
            if isinstance(frame, Signed | Exhibit)
            else len(box.valid) + len(chain.nodes) > before
        )
        if not counted or self._roll_bytes > MAX_ROLL_BYTES:
            raise Malformed("a roll call holds a message that does not belong there")

    def _cheats(self) -> list[Problem]:
        ledger = self._ledger
        if ledger is None:
            return []
        ledger.settle()
        if not ledger.frozen:
            invalid = [(entry.body, code) for entry, code in ledger.chain.invalid.values()]
            return [
                Problem(ledger.state.step, entry.author, code, CHEATS[code])
                for entry, code in invalid
                if entry.prev == ledger.state.head
            ]
        codes = ledger.box.accusations()
        return [Problem(ledger.state.step, peer, code, CHEATS[code]) for peer, code in codes.items()]

    def _record(self, state: State, frames: Sequence[Frame]) -> None:
        follows = state.step == (self._state.step + 1 if self._state else 0)
        if not follows or any(
            not self._unmatched or self._unmatched.popleft() != FRAMES.encode(frame) for frame in frames
        ):
            raise Malformed("a roll call is not written as its votes require")
        self._state = state
        self._observe(state, frames)
