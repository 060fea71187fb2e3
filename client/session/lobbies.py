"""A lobby as a person takes part in it: as its host, or as a guest or spectator."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from eights.client.session.snapshot import Phase, Snapshot, Terms
from eights.client.session.terms import offer_of, terms_of
from eights.client.session.visit import Visit
from eights.client.text import counted, listed, safe
from eights.engine.errors import UsageError
from eights.engine.pack import MIN_SEATS
from eights.net.lobby.guest import Guest, Visitor
from eights.net.lobby.host import Host
from eights.net.lobby.messages import Message, Room
from eights.net.lobby.refusals import Reason, TurnedAway
from eights.net.table.charter import SignedCharter

DOUBT = 5  # unanswered beats, after which the screen says so


class Lobby(ABC):
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._told: Room | None = None

    @property
    @abstractmethod
    def end(self) -> Host | Visitor:
        """My end of the lobby's protocol."""

    @abstractmethod
    def receive(self, link: bytes, message: Message, now: float) -> None: ...

    @abstractmethod
    def _act(self, now: float) -> None: ...

    @abstractmethod
    def picture(self) -> Snapshot: ...

    def tick(self, now: float) -> SignedCharter | None:
        self._act(now)
        self.tell()
        return self.end.signed

    def tell(self) -> None:
        """Add to the story whatever is new in the room."""
        if self.end.room and self.end.room is not self._told:
            self._tell_changes(self._told, self.end.room)
            self._told = self.end.room
        for speaker, text in self.end.take_chat():
            self._visit.story.add("chat", text, speaker)

    def say(self, text: str) -> None:
        self._player("chat").say(text)

    def set_ready(self, shown: Terms | None) -> None:
        """Agree to the terms that the person was looking at, or with None take that back."""
        player, room = self._player("mark themselves ready"), self.end.room
        assert room is not None
        if shown and shown != terms_of(room.offer):
            raise UsageError("The terms have just changed. Read them, and say again that you are ready.")
        player.set_mark(room.mark if shown else None)

    def _player(self, deed: str) -> Host | Guest:
        if not isinstance(self.end, Host | Guest):
            raise UsageError(f"Spectators cannot {deed}.")
        if self.end.room is None:
            raise UsageError("You are not in the lobby yet.")
        return self.end

    def _tell_changes(self, old: Room | None, new: Room) -> None:
        if old is None:
            return
        story = self._visit.story
        before, after = ([seat.name for seat in room.seats] for room in (old, new))
        for name in (name for name in before if name not in after):
            story.add("table", f"{name} has left.")
        for name in (name for name in after if name not in before):
            story.add("table", f"{name} has joined.")
        if old.mark != new.mark and not self._visit.solo:
            story.add("table", "The terms have changed, so everyone must agree again.")

    def _draw(self, room: Room, awaited: Sequence[str] = ()) -> Snapshot:
        players = tuple(
            replace(player, ready=bool(seat.bot) or room.ready[seat.peer])
            for player, seat in zip(self._visit.players(room.charter), room.seats, strict=True)
        )
        unready = ["you" if player.mine else player.name for player in players if not player.ready]
        missing = max(MIN_SEATS, room.starts_at) - len(players)
        if awaited:
            status = f"Waiting for {safe(listed(awaited))}. Mark yourself ready to start without them."
        elif missing > 0:
            status = f"Waiting for {counted(missing, 'more player')}."
        else:
            status = f"Waiting for {listed(unready)} to be ready." if unready else "Starting."
        return Snapshot(Phase.LOBBY, terms_of(room.offer), players, status=status, starts_at=room.starts_at)


class Hosting(Lobby):
    def __init__(self, visit: Visit, name: str, terms: Terms, bots: Sequence[str]) -> None:
        super().__init__(visit)
        network = visit.network
        self._host = Host(
            visit.identity, name, network.port, offer_of(terms), visit.send, network.locate, visit.rng
        )
        for level in bots:
            self._host.add_bot(level)
        self._command = network.join_command()
        self.awaited: dict[bytes, str] = {}  # names by link: for a rematch, who may still come

    @property
    def end(self) -> Host:
        return self._host

    def missing(self) -> list[str]:
        seated = {member.link for member in self._host.room.roster}
        return [name for link, name in self.awaited.items() if link not in seated]

    def receive(self, link: bytes, message: Message, now: float) -> None:
        self._host.receive(link, message, now)

    def _act(self, now: float) -> None:
        self._host.tick(now)
        if self._visit.options.auto and not self._host.room.ready[0]:
            self._host.set_mark(self._host.room.mark)

    def picture(self) -> Snapshot:
        room = self._host.room
        awaited = () if room.ready[0] else self.missing()
        return replace(self._draw(room, awaited), hosting=True, join_command=self._command)


class Joining(Lobby):
    def __init__(
        self, visit: Visit, name: str, host: bytes, watching: bool = False, agreed: Terms | None = None
    ) -> None:
        """`agreed` are terms to which the person has said yes already, by asking for a rematch."""
        super().__init__(visit)
        self._name, self._watching, self._agreed = name, watching, agreed
        self._asking = self._prompted = False
        self._visitor = self._knock(host)

    @property
    def end(self) -> Visitor:
        return self._visitor

    def give_passphrase(self, passphrase: str) -> None:
        if self._asking:
            self._visit.passphrase, self._asking = passphrase, False
            self._visitor = self._knock(self._visitor.host)

    def receive(self, link: bytes, message: Message, now: float) -> None:
        if self._asking:
            return
        try:
            self._visitor.receive(link, message)
        except TurnedAway as refusal:
            if refusal.reason == Reason.WRONG_PASSPHRASE and self._prompted:
                self._visit.story.add("alert", str(refusal))
            elif refusal.reason != Reason.LOCKED or self._visit.options.auto:
                raise
            self._asking = self._prompted = True

    def picture(self) -> Snapshot:
        visitor = self._visitor
        if self._asking:
            picture = Snapshot(Phase.PASSPHRASE, status="This table needs a passphrase.")
        elif visitor.room is None:
            busy = "The table has had many wrong passphrases. Waiting for a turn."
            picture = Snapshot(
                Phase.CONNECTING, status=busy if visitor.queued else "Connecting to the table."
            )
        elif visitor.unanswered >= DOUBT:
            picture = replace(self._draw(visitor.room), status="The host does not answer. Still trying.")
        else:
            picture = self._draw(visitor.room)
        return replace(picture, watching=self._watching)

    def _act(self, now: float) -> None:
        visitor = self._visitor
        if self._asking or visitor.signed:
            return
        visitor.tick(now)
        if isinstance(visitor, Guest) and visitor.room and visitor.mark is None:
            if self._visit.options.auto or self._agreed == terms_of(visitor.room.offer):
                visitor.set_mark(visitor.room.mark)
            self._agreed = None

    def _knock(self, host: bytes) -> Visitor:
        visit = self._visit
        if self._watching:
            return Visitor(visit.identity, self._name, host, visit.passphrase, visit.send, visit.rng)
        port = visit.network.port
        return Guest(visit.identity, self._name, port, host, visit.passphrase, visit.send, visit.rng)
