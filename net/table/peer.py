"""One peer at one table: it takes packets and time, and gives packets and writes. It does no I/O itself."""

from collections.abc import Iterable, Sequence
from enum import Enum
from random import Random
from typing import Any, NamedTuple

from eights.engine.moves import IllegalMove, Move
from eights.engine.view import SeatView
from eights.net.cards.group import read_scalar
from eights.net.codec import Malformed
from eights.net.identity import Identity
from eights.net.roll.voter import Voter
from eights.net.steps.state import Stage, State
from eights.net.steps.vault import Vault
from eights.net.table.charter import SignedCharter
from eights.net.table.clocks import HEARING, PING_SECONDS, Clocks, Delay
from eights.net.table.gossip import Gossip, Send
from eights.net.table.intake import Intake
from eights.net.table.journal import PRIVATE, Journal, Secret, Store
from eights.net.table.ledger import Ledger
from eights.net.table.messages import (
    FRAMES,
    GOODBYE,
    MAX_CHAT,
    REQUESTS,
    Chat,
    Entry,
    Frame,
    Here,
    Note,
    Ping,
    Signed,
    Vote,
    Watch,
    sign,
)

SETTLE_SECONDS = 0.5  # the longest that a proof waits for its batch
LINGER_SECONDS = 5.0  # for the others to show that they have my last roll
_NOBODY = -1  # a spectator's place in the roster


class Outcome(Enum):
    SEALED = "sealed"
    LEFT = "left"  # I said goodbye
    REMOVED = "removed"  # I am out for the match: see `state.out`
    BROKEN = "broken"  # too few honest peers are left to vote out the cheats: see `Standing.cheats`


class Standing(NamedTuple):
    """Who is holding the table up."""

    paused: bool  # no majority is heard
    rolling: bool
    silent: list[Delay]
    owing: list[Delay]  # an entry, a move on a timer, or an answer to the roll
    kick_votes: dict[int, list[int]]  # the voters, by target
    cheats: dict[int, str]  # proved but not yet removed; keys of `faults.CHEATS`


class Peer:
    def __init__(
        self, signed: SignedCharter, identity: Identity, store: Store, send: Send, rng: Random, now: float
    ) -> None:
        """Use `start` or `resume`."""
        keys = [member.key for member in signed.charter.roster]
        self.charter = signed.charter
        self.me = keys.index(identity.key) if identity.key in keys else None
        self.via: bytes | None = None  # the link through which a spectator watches; it may be changed
        self.outcome: Outcome | None = None
        self._index = _NOBODY if self.me is None else self.me
        self._identity = identity
        self._rng = rng
        self._journal = Journal(store)
        self._unshown: list[bytes] = []  # new frames of the log, for the spectators
        self.ledger = Ledger(signed, self._record, self.me)
        self.vault = Vault(self._index, rng, self._journal.keep_secret)
        self._clocks = Clocks(self.me, len(keys), now)
        self._voter = Voter(self._index, self.ledger, self._clocks)
        self._gossip = Gossip(self.me, self.ledger, self._journal, self._clocks, send)
        self._intake = Intake(self.me, self.ledger, self._gossip, self._clocks)
        self._started = self._settled_at = self._rolled_at = self._left_at = now
        self._rolls = self._restarts = self._sent = 0

    @classmethod
    def start(
        cls,
        signed: SignedCharter,
        identity: Identity,
        store: Store,
        send: Send,
        rng: Random,
        now: float,
        via: bytes | None = None,
    ) -> "Peer":
        peer = cls(signed, identity, store, send, rng, now)
        peer.via = via
        peer._journal.saving = peer.me is not None
        peer._journal.write_ahead([signed])
        return peer

    @classmethod
    def resume(
        cls, saved: Iterable[bytes], identity: Identity, store: Store, send: Send, rng: Random, now: float
    ) -> "Peer":
        frames = iter(saved)
        signed = FRAMES.decode(next(frames, b""))
        if not isinstance(signed, SignedCharter):
            raise Malformed("a saved table starts with its charter")
        peer = cls(signed, identity, store, send, rng, now)
        for data in frames:
            peer._replay(data)
        peer._restarts += 1
        peer._journal.saving = True
        peer._journal.mark_restart()
        return peer

    # What the player sees

    @property
    def state(self) -> State:
        return self.ledger.state

    @property
    def head(self) -> bytes:
        return self.state.head

    @property
    def step(self) -> int:
        return self.state.step

    @property
    def heads(self) -> Sequence[bytes]:
        """Of the log, by step."""
        return self._journal.heads

    @property
    def behind(self) -> bool:
        """Whether I am still catching up: further back than a player who is keeping pace can be."""
        return any(ping.position.root > self.step for ping in self._clocks.live_pings())

    @property
    def leaving(self) -> bool:
        return self._voter.leaving

    @property
    def to_move(self) -> int | None:
        """The seat of mine, if any, whose move the table is waiting for."""
        return self.state.live_hand.turn if self.state.stage is Stage.MOVE and self._owes_entry() else None

    def view(self, seat: int) -> SeatView | None:
        state = self.state
        if state.hand is None or state.owner(seat) != self.me or not state.hand.present[seat]:
            return None
        return self.vault.view(state, seat)

    def standing(self, now: float) -> Standing:
        ledger, state, clocks, grace = self.ledger, self.state, self._clocks, self.charter.grace
        listened = now - self._started > HEARING and not state.sealed
        silent = [Delay(peer, clocks.silent[peer], grace) for peer in state.members if not clocks.hears(peer)]
        unanswered = [Delay(peer, waited, grace) for peer, waited in clocks.unanswered.items() if waited]
        return Standing(
            paused=listened and not clocks.hears_majority(state),
            rolling=ledger.frozen,
            silent=silent if listened else [],
            owing=unanswered if ledger.frozen else clocks.delays(state, ledger.owing()),
            kick_votes=self._voter.kick_votes(),
            cheats=ledger.box.accusations(),
        )

    def take_chat(self) -> list[tuple[int, str]]:
        """(peer, text) for each message since the last call, my own included."""
        chat = self._intake.chat
        return [chat.popleft() for _ in range(len(chat))]

    # What the player does

    def play(self, move: Move) -> None:
        self.settle()
        if self.to_move is None:
            raise IllegalMove("It is not your turn.")
        self._write(self.vault.move(self.state, move))

    def say(self, text: str) -> bool:
        """False if it was not sent: I am only watching, or chatting too fast."""
        chat = Chat(self.state.table, self._index, self._serial(), text[:MAX_CHAT])
        if admitted := self.me is not None and bool(text) and self._intake.admit_chat(chat):
            self._announce(chat)
        return admitted

    def vote_kick(self, peer: int, kick: bool) -> None:
        (self._voter.kick.add if kick else self._voter.kick.discard)(peer)
        self._clocks.next_ping = self._clocks.now

    def leave(self) -> None:
        self._voter.leaving, self._left_at = True, self._clocks.now

    # The network and the clock

    def receive(self, link: bytes, packet: bytes, now: float) -> None:
        self._clocks.now = now
        self._intake.receive(link, packet)

    @property
    def next_ping(self) -> float:
        return self._clocks.next_ping

    def settle(self) -> None:
        self._settled_at = self._clocks.now
        self.ledger.settle()

    def tick(self, now: float) -> None:
        self._clocks.now = now
        if now >= self.next_ping or now - self._settled_at >= SETTLE_SECONDS or self._wanted_soon():
            self.settle()
        elapsed = self._clocks.run(self.state, [] if self.ledger.frozen else self.ledger.owing())
        if self.ledger.frozen:
            self._voter.wait(elapsed)
        while self.me in self.state.members and not self.state.sealed and self._act():
            pass
        if self.state.rolls != self._rolls:
            self._rolls, self._rolled_at, self._clocks.next_ping = self.state.rolls, now, now
        self._gossip.show(self._unshown)
        self._unshown.clear()
        if now >= self.next_ping:
            self._clocks.next_ping = now + PING_SECONDS
            self._ping()
        self.outcome = self.outcome or self._outcome(now)

    def _record(self, state: State, frames: Sequence[Frame]) -> None:
        data = self._journal.record(state, frames)
        if state.step and self._journal.saving:
            self._unshown += data

    def _replay(self, data: bytes) -> None:
        if not PRIVATE.claims(data):
            self.ledger.take(frame := FRAMES.decode(data), trusted=True)
            self.ledger.settle()
            if isinstance(frame, Signed):
                self._voter.recall()
        elif isinstance(private := PRIVATE.decode(data), Secret):
            self.vault.secrets[private.attempt] = read_scalar(private.scalar)
        else:
            self._restarts += 1

    def _wanted_soon(self) -> bool:
        """Whether to verify now. Next in line to shuffle, I do so while the peer before me works."""
        tip = self.ledger.tip
        if tip.state.stage is Stage.SHUFFLE and self.me in tip.state.live_deck.shufflers[:2]:
            return True
        return tip.state.stage is Stage.OVER or (self.me in tip.state.writers and self.me not in tip.offers)

    def _owes_entry(self) -> bool:
        ledger = self.ledger
        return not ledger.frozen and ledger.tip is ledger.head and self.me in ledger.owing()

    def _act(self) -> bool:
        """Sign the next thing that needs no player. Returns whether there may be more."""
        if self._wanted_soon() and not self.ledger.settled:
            self.settle()
        elif self.ledger.frozen or self._voter.calls_roll():
            self.settle()
            if not (vote := self._voter.next_vote()):
                return False
            self._vote(vote)
        elif self._owes_entry() and self.state.stage is not Stage.MOVE:
            self._write(self.vault.payload(self.state))
        else:
            self.vault.prepare(self.ledger.tip.state)
            return False
        return True

    def _write(self, payload: bytes) -> None:
        state = self.state
        entry = Entry(state.table, self._index, self.ledger.chain.epoch, state.step, state.head, payload)
        self._publish(sign(self._identity, entry), [])
        if self._wanted_soon():
            self.settle()

    def _vote(self, vote: Vote) -> None:
        ledger, note = self.ledger, sign(self._identity, vote)
        ledger.frozen = True
        charges = list(ledger.box.cheats.values())
        if isinstance(vote, Here):  # the evidence goes first, so that all pick with it in hand
            for frame in ledger.box.frames(charges, ledger.head):
                self._gossip.broadcast(FRAMES.encode(frame))
        self._publish(note, ledger.box.frames([*charges, *ledger.box.cited_by(note)], ledger.head))

    def _publish(self, note: Note[Any], grounds: list[Frame]) -> None:
        self._journal.write_ahead([note.signed, *grounds])
        self._gossip.broadcast(FRAMES.encode(note.signed))
        self.ledger.add(note, trusted=True)

    def _serial(self) -> tuple[int, int]:
        self._sent += 1
        return self._restarts, self._sent

    def _announce(self, body: Ping | Chat) -> None:
        packet = FRAMES.encode(sign(self._identity, body).signed)
        self._gossip.broadcast(packet, to_all=True)
        self._gossip.show([packet])

    def _ping(self) -> None:
        gossip, voter = self._gossip, self._voter
        if self.me is not None:
            returning = self.me in self.state.may_return and not voter.leaving
            needs = gossip.position(), gossip.source(self._rng), gossip.deaf()
            self._announce(
                Ping(self.state.table, self.me, self._serial(), *needs, tuple(voter.kick), returning)
            )
        elif self.via and not gossip.paging:
            gossip.send(self.via, REQUESTS.encode(Watch(gossip.position())))

    def _outcome(self, now: float) -> Outcome | None:
        state, box, clocks = self.state, self.ledger.box, self._clocks
        if state.sealed or (self.me in state.out and self.me not in state.may_return):
            # The others may need my copy of the last roll: the one that sealed the table, or let me go.
            if self.me is not None and clocks.behind(state) and now - self._rolled_at < LINGER_SECONDS:
                return None
            if state.out.get(self._index) == GOODBYE:
                return Outcome.LEFT
            return Outcome.SEALED if state.sealed else Outcome.REMOVED
        if len(state.members) - len(box.cheats) < state.quorum:
            proof = box.frames(box.cheats.values(), self.ledger.head)
            self._journal.store.record(state.step + 1, [FRAMES.encode(frame) for frame in proof])
            return Outcome.BROKEN
        unheard = now - self._left_at >= LINGER_SECONDS and not clocks.hears_majority(state)
        return Outcome.LEFT if self._voter.leaving and (self.me not in state.members or unheard) else None
