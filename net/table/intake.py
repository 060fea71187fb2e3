"""What becomes of each packet that arrives, within limits that one sender can't push onto the others."""

from collections import defaultdict, deque
from contextlib import suppress

from eights.net.allowance import Allowance, Rate
from eights.net.codec import Malformed
from eights.net.table.clocks import Clocks
from eights.net.table.gossip import Gossip
from eights.net.table.ledger import Ledger
from eights.net.table.messages import (
    BODIES,
    FRAMES,
    MAX_PACKET,
    REQUESTS,
    Chat,
    Page,
    Ping,
    Signed,
    Want,
    Watch,
)

CHATTER = Rate(per_second=2, burst=20)  # messages, for each author
CLUTTER = Rate(per_second=2_000, burst=2_000_000)  # bytes of votes and branches kept, for each sender
MIN_CLUTTER = 2_000
MAX_UNREAD_CHAT = 256


class Intake:
    def __init__(self, me: int | None, ledger: Ledger, gossip: Gossip, clocks: Clocks) -> None:
        self.chat: deque[tuple[int, str]] = deque(maxlen=MAX_UNREAD_CHAT)
        self._me = me
        self._ledger = ledger
        self._gossip = gossip
        self._clocks = clocks
        self._peers = {member.link: peer for peer, member in enumerate(ledger.state.charter.roster)}
        self._serials: dict[tuple[type, int], tuple[int, int]] = {}  # the latest ping and chat, by author
        self._chatter: dict[int, Allowance] = defaultdict(lambda: Allowance(CHATTER, clocks.now))
        self._clutter: dict[int, Allowance] = defaultdict(lambda: Allowance(CLUTTER, clocks.now))
        self._unpaid: dict[int, int] = {}  # a frame's cost is known only once it has been taken

    def receive(self, link: bytes, packet: bytes) -> None:
        sender = self._peers.get(link)
        if len(packet) <= MAX_PACKET:
            with suppress(Malformed):
                if REQUESTS.claims(packet):
                    self._request(link, sender, REQUESTS.decode(packet))
                elif sender is not None:
                    self._frame(sender, packet)

    def admit_chat(self, chat: Chat) -> bool:
        if admitted := self._chatter[chat.author].spend(1, self._clocks.now):
            self.chat.append((chat.author, chat.text))
        return admitted

    def _request(self, link: bytes, sender: int | None, request: Page | Want | Watch) -> None:
        if isinstance(request, Want):
            self._gossip.serve_from(link, request.step)
        elif isinstance(request, Watch):
            self._gossip.serve_spectator(link, request.position)
        elif sender is not None:
            before = self._ledger.tip
            for frame in request.frames:
                self._frame(sender, frame)
            if request.more is not None:
                self._gossip.ask_for_more(link, request.more, gaining=self._ledger.tip is not before)

    def _frame(self, sender: int, data: bytes) -> None:
        frame, ledger = FRAMES.decode(data), self._ledger
        self._gossip.hear_directly(sender)
        if isinstance(frame, Signed) and BODIES.kind_of(frame.body) in (Ping, Chat):
            self._outside_the_log(sender, data, frame)
        elif not ledger.state.sealed and self._pay_up(sender):
            box, kept = ledger.box, ledger.clutter
            news = ledger.take(frame)
            if ledger.box is box and ledger.clutter > kept:
                self._unpaid[sender] = max(len(data), MIN_CLUTTER)
            if news:
                self._gossip.relay(data, news.body.author, sender)

    def _pay_up(self, sender: int) -> bool:
        if sender in self._unpaid and self._clutter[sender].spend(self._unpaid[sender], self._clocks.now):
            del self._unpaid[sender]
        return sender not in self._unpaid

    def _outside_the_log(self, sender: int, data: bytes, signed: Signed) -> None:
        body = BODIES.decode(signed.body)
        assert isinstance(body, Ping | Chat)
        gossip, stream = self._gossip, (type(body), body.author)
        if body.author == self._me or body.serial <= self._serials.get(stream, (0, 0)):
            return
        self._ledger.authenticate(signed, body)
        self._serials[stream] = body.serial
        if isinstance(body, Ping):
            self._clocks.hear(body)
            gossip.answer(body)
        elif not self.admit_chat(body):
            return
        gossip.relay(data, body.author, sender, in_doubt=isinstance(body, Ping))
        gossip.show([data])
