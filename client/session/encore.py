"""From a sealed table to a new lobby with the same people."""

from eights.client.session.lobbies import Hosting, Joining, Lobby
from eights.client.session.snapshot import Terms
from eights.client.session.visit import Visit
from eights.client.text import safe
from eights.net.lobby.rematch import Rematch
from eights.net.steps.state import State
from eights.net.table.messages import CHEATING, KICKED


class Encore:
    def __init__(self, visit: Visit, state: State, me: int, terms: Terms) -> None:
        self._visit, self._charter, self._me, self._terms = visit, state.charter, me, terms
        self._barred = [peer for peer, why in state.out.items() if why in (CHEATING, KICKED)]
        self._expected = set(state.members) - {me}
        welcome = set(range(len(state.charter.roster))).difference(self._barred)
        self.call = Rematch(state.charter, me, welcome, visit.send)
        self.wanted = False
        self._host: int | None = None  # of the lobby that I am in
        self._inviter: int | None = None
        self._marked = False

    @property
    def invited_by(self) -> tuple[str, ...]:
        return () if self._inviter is None else (safe(self._charter.name_of(self._inviter)),)

    def give_up(self) -> None:
        self.wanted, self._host = False, None

    def arrange(self, lobby: Lobby | None, now: float) -> Lobby | None:
        """The lobby to be in now."""
        inviter, known = self.call.host(now), self._inviter
        self._inviter = inviter
        if not self.wanted:
            if inviter is not None and known is None:
                self._visit.story.add("table", f"{self._charter.name_of(inviter)} would like a rematch.")
            return None
        name = self._charter.name_of(self._me)
        if inviter is not None and (self._host is None or inviter < self._host):
            self._host = inviter
            return Joining(self._visit, name, self._charter.roster[inviter].link, agreed=self._terms)
        if self._host is None:
            self._host, self._marked = self._me, False
            lobby = Hosting(
                self._visit, name, self._terms, [seat.bot for seat in self._charter.seats if seat.bot]
            )
            lobby.end.ban(self._charter.roster[peer].link for peer in self._barred)
        if isinstance(lobby, Hosting):
            self._gather(lobby, now)
        return lobby

    def _gather(self, lobby: Hosting, now: float) -> None:
        """Asking for a rematch was my ready mark; it is set once nobody else is to come."""
        self.call.invite(now)
        charter, room = self._charter, lobby.end.room
        coming = sorted(self._expected - self.call.declined)
        lobby.awaited = {charter.roster[peer].link: charter.name_of(peer) for peer in coming}
        deserted = len(room.roster) == 1 < len(charter.roster)
        if not (self._marked or room.edition or deserted or lobby.missing()):
            self._marked = True
            lobby.end.set_mark(room.mark)
