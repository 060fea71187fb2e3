"""Who hosts a rematch: whoever asks first. Of two who ask at once, the earlier in the roster."""

from collections.abc import Iterable

from eights.net.lobby.messages import BEAT, SILENCE, Decline, Invite, Message, Send
from eights.net.table.charter import Charter


class Rematch:
    def __init__(self, charter: Charter, me: int, welcome: Iterable[int], send: Send) -> None:
        """`welcome` are the peers who may take part: all but cheats and those who were kicked."""
        self._table, self._send = charter.table, send
        self._peers = {charter.roster[peer].link: peer for peer in welcome if peer != me}
        self._invites: dict[int, float] = {}
        self._due = float("-inf")
        self.declined: set[int] = set()

    def host(self, now: float) -> int | None:
        """The first peer in the roster, other than me, whose lobby is open."""
        return min((peer for peer, heard in self._invites.items() if now - heard < SILENCE), default=None)

    def receive(self, link: bytes, message: Message, now: float) -> None:
        peer = self._peers.get(link)
        if peer is None or not isinstance(message, Invite | Decline) or message.table != self._table:
            return
        if isinstance(message, Decline):
            self.declined.add(peer)
            self._invites.pop(peer, None)
        elif peer not in self.declined:
            self._invites[peer] = now

    def invite(self, now: float) -> None:
        """Call this for as long as my lobby is open."""
        if now >= self._due:
            self._due = now + BEAT
            self._tell_all(Invite(self._table))

    def decline(self) -> None:
        self._tell_all(Decline(self._table))

    def _tell_all(self, message: Message) -> None:
        for link in self._peers:
            self._send(link, message)
