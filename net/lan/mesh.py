"""Encrypted, authenticated packets between peers, over ZeroMQ.

Each peer listens on one ROUTER and dials each other peer with a DEALER; either connection carries
packets both ways. Packets may be lost or reordered when a connection is replaced. One thread owns a
mesh, and nothing happens except in its calls.
"""

import errno
import math
import socket
import struct
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import Any, NamedTuple

import zmq

from eights.engine.errors import EightsError
from eights.net.allowance import Allowance, Rate
from eights.net.identity import Identity
from eights.net.lan.adapters import ANY, TABLE_PORTS, Address, bind_address, can_dial, route_to
from eights.net.lan.callers import Callers
from eights.net.table.messages import MAX_PACKET

KIB = 1024
PLAYER_RATES = Rate(5_000, 10_000), Rate(32_768 * KIB, 65_536 * KIB)  # packets, bytes
STRANGER_RATES = Rate(50, 200), Rate(128 * KIB, 1024 * KIB)
MAX_STRANGERS = 48
MAX_STRANGERS_AT_ONE_ADDRESS = 16
SEND_QUEUE = 512  # packets for each connection; more are dropped
RECEIVE_QUEUE = 32  # packets for each connection; more wait at the sender
BATCH = 64  # packets from one socket in one poll

# ZMTP's own heartbeats can abort the process (libzmq issues 3937 and 4229), hence these.
PING_SECONDS = 1.0
DOUBT_SECONDS = 1.5  # of silence, before the other direction is preferred
SILENCE_SECONDS = 3.0  # before a connection is given up
CLOSE_SECONDS = 1.0

_CURVE_OVERHEAD = 64
# The first byte of a frame. A ping goes on with its sender's port.
_PACKET, _PING, _PONG, _KNOCK, _BYE, _BYE_HEARD = (bytes([kind]) for kind in range(6))

_Socket = zmq.Socket[bytes]
Packets = list[tuple[bytes, bytes]]


class Directions(NamedTuple):
    outward: bool  # our connection to the peer works
    inward: bool  # its connection to us does


class _Link:
    """What is known of one other key."""

    def __init__(self, key: bytes, origin: str, now: float) -> None:
        self.key = key
        self.origin = origin  # where it first called from
        self.heard = now
        self.address: Address | None = None  # where it listens
        self.dealer: _Socket | None = None
        self.dialled: float | None = None  # None unless we keep a connection to it
        self.answered = -math.inf  # when the dealer last heard anything
        self.parted = False  # nothing more needs to reach it
        self._knock: socket.socket | None = None
        self.set_trust(False, now)

    def set_trust(self, trusted: bool, now: float) -> None:
        self.trusted = trusted
        self._packets, self._bytes = (
            Allowance(rate, now) for rate in (PLAYER_RATES if trusted else STRANGER_RATES)
        )

    def may_send(self, size: int, now: float) -> bool:
        return size <= 1 + MAX_PACKET and self._packets.spend(1, now) and self._bytes.spend(size, now)

    def answers(self, now: float) -> bool:
        return now - self.answered < DOUBT_SECONDS

    def knock(self) -> None:
        """Not by ZeroMQ, which a hostile server can abort: strangers must not be able to have us dial."""
        if self.address and self._knock is None:
            with suppress(OSError):
                self._knock = socket.socket()
                self._knock.setblocking(False)
                self._knock.connect(self.address)

    def hang_up(self, linger: float = 0) -> None:
        if self._knock is not None:
            self._knock.close()
        if self.dealer is not None:
            self.dealer.close(linger=int(linger * 1000))
        self._knock, self.dealer, self.answered = None, None, -math.inf


class Mesh:
    def __init__(self, identity: Identity, port: int | None = None, interface: str | None = None) -> None:
        if not zmq.has("curve"):
            raise EightsError(
                "This build of pyzmq cannot encrypt. Install its wheel: "
                "pip install --force-reinstall --only-binary pyzmq pyzmq"
            )
        self._identity = identity
        self._host = bind_address(interface)
        self._links: dict[bytes, _Link] = {}
        self._callers = Callers()
        self._next_upkeep = 0.0
        self._skipping = False  # the rest of a multipart message, which may take many polls
        self._context = zmq.Context()
        self._context.setsockopt(zmq.LINGER, 0)

        # Without a handler in place first, ZeroMQ would let callers in unnamed.
        self._zap = self._context.socket(zmq.REP)
        self._zap.bind("inproc://zeromq.zap.01")
        self._router = self._socket(zmq.ROUTER)
        self._router.curve_server = True
        self._router.router_mandatory = True
        self._router.monitor("inproc://callers", zmq.EVENT_ACCEPTED | zmq.EVENT_DISCONNECTED)
        self._monitor = self._context.socket(zmq.PAIR)
        self._monitor.rcvhwm = 0  # a full queue here would block ZeroMQ's own thread
        self._monitor.connect("inproc://callers")
        try:
            self.port = self._listen(port)
        except EightsError:
            self.close()
            raise
        self._ping = _PING + self.port.to_bytes(2)

    def connect(self, link: bytes, host: str, port: int) -> None:
        """Keep a connection to `link`. If the address is of no use, wait to learn one from its call.

        Prefer `trust` where that will do: libzmq 4.3.5 aborts the process if the one that it dials
        answers with a session key of small order.
        """
        self.trust(link)
        peer, now = self._links[link], monotonic()
        moved = peer.address != (host, port) and can_dial(self._host, host) and 0 < port < 65536
        if moved:
            peer.address = host, port
        if moved or peer.dialled is None:
            self._dial(peer, now)

    def trust(self, link: bytes) -> None:
        """Give `link` a player's limits, and always room to call."""
        now = monotonic()
        peer = self._links.setdefault(link, _Link(link, "", now))
        if not peer.trusted:
            peer.set_trust(True, now)

    def forget(self, link: bytes) -> None:
        """Make `link` a stranger again. What was sent to it still has a moment to arrive."""
        if peer := self._links.get(link):
            peer.hang_up(CLOSE_SECONDS / 2)
            peer.dialled = None
            peer.set_trust(False, monotonic())

    def send(self, link: bytes, packet: bytes) -> None:
        if (peer := self._links.get(link)) and len(packet) <= MAX_PACKET:
            self._send(peer, _PACKET + packet)

    def poll(self, timeout: float, also: Sequence[socket.socket] = ()) -> Packets:
        """Wait up to `timeout` seconds for packets, or for one of `also` to be readable."""
        deadline = monotonic() + timeout
        while True:
            packets, woken = self._turn(min(deadline, self._next_upkeep) - monotonic(), also)
            now = monotonic()
            if now >= self._next_upkeep:
                self._upkeep(now)
            if packets or woken or now >= deadline:
                return packets

    def address_of(self, link: bytes) -> Address | None:
        """Where `link` listens, as far as is known."""
        peer = self._links.get(link)
        return peer.address if peer else None

    def local_address_for(self, host: str) -> str:
        """The address at which `host` would reach us; empty if there is no route."""
        if self._host != ANY:
            return self._host
        with suppress(OSError):
            if can_dial(ANY, host):
                return route_to(host)
        return ""

    def directions(self, link: bytes) -> Directions:
        peer = self._links.get(link)
        return Directions(peer is not None and peer.answers(monotonic()), self._callers.of(link) is not None)

    @property
    def times_called(self) -> int:
        """How many TCP connections have come in."""
        return self._callers.count

    def ask_to_knock(self, link: bytes) -> None:
        """Have `link` open a bare TCP connection to our port, to test that direction."""
        self._send(self._links[link], _KNOCK)

    def close(self) -> None:
        """Wait until those in reach have all that was sent, or for CLOSE_SECONDS."""
        if self._context.closed:
            return
        try:
            self._say_goodbye()
        finally:  # even on Ctrl-C: left to the garbage collector, the monitored socket can hang the exit
            for peer in self._links.values():
                peer.hang_up(0.05 if peer.answers(monotonic()) else 0)
            self._links.clear()
            self._router.monitor(None, 0)
            self._router.close(linger=50)
            self._monitor.close()
            self._zap.close()
            self._context.term()

    def _say_goodbye(self) -> None:
        now = monotonic()
        deadline = now + CLOSE_SECONDS
        waiting = [peer for peer in self._links.values() if now - peer.heard < SILENCE_SECONDS]
        for peer in waiting:
            # Closing a socket with unread input resets it, and that can destroy what was last sent.
            peer.parted |= not self._send(peer, _BYE)
        while not all(peer.parted for peer in waiting) and (left := deadline - monotonic()) > 0:
            self._turn(left, ())

    def _socket(self, kind: int) -> _Socket:
        made = self._context.socket(kind)
        made.curve_secretkey = self._identity.link_secret
        made.curve_publickey = self._identity.link
        made.maxmsgsize = MAX_PACKET + _CURVE_OVERHEAD
        made.sndhwm, made.rcvhwm = SEND_QUEUE, RECEIVE_QUEUE
        return made

    def _listen(self, chosen: int | None) -> int:
        for port in TABLE_PORTS if chosen is None else [chosen]:
            try:
                self._router.bind(f"tcp://{self._host}:{port}")
            except zmq.ZMQError as error:
                # Windows answers "access denied" for a port that is reserved, or held exclusively.
                if chosen is None and error.errno in (zmq.EADDRINUSE, errno.EACCES):
                    continue
                why = "is in use" if error.errno == zmq.EADDRINUSE else f"cannot be used: {error.strerror}"
                raise EightsError(
                    f"Port {port} {why}. Choose another with --port, or leave that out to get a free one."
                ) from error
            return int(self._router.getsockopt_string(zmq.LAST_ENDPOINT).rpartition(":")[2])
        raise EightsError(
            f"Ports {TABLE_PORTS[0]} to {TABLE_PORTS[-1]} are all in use. Choose another with --port."
        )

    def _dial(self, peer: _Link, now: float) -> None:
        peer.hang_up()
        peer.dialled = now
        if peer.address is None:
            return
        source = "" if self._host == ANY else f"{self._host}:0;"
        with suppress(zmq.ZMQError):  # out of descriptors, say: the next upkeep but two tries again
            peer.dealer = self._socket(zmq.DEALER)
            peer.dealer.curve_serverkey = peer.key
            peer.dealer.reconnect_ivl_max = 500
            peer.dealer.connect("tcp://{}{}:{}".format(source, *peer.address))
        self._send_out(peer, self._ping)

    def _send(self, peer: _Link, frame: bytes) -> bool:
        if peer.answers(monotonic()):
            return self._send_out(peer, frame) or self._send_back(peer, frame)
        return self._send_back(peer, frame) or self._send_out(peer, frame)

    def _send_out(self, peer: _Link, frame: bytes) -> bool:
        """Over the connection that we made; while that is still being made, the frame waits."""
        if peer.dealer is None:
            return False
        try:
            peer.dealer.send(frame, zmq.DONTWAIT)
        except zmq.ZMQError:
            return False
        return True

    def _send_back(self, peer: _Link, frame: bytes) -> bool:
        """Over the connection that it made."""
        caller = self._callers.of(peer.key)
        if caller is None:
            return False
        try:
            self._router.send(caller.route, zmq.DONTWAIT | zmq.SNDMORE)
            self._router.send(frame, zmq.DONTWAIT)
        except zmq.ZMQError:
            return False
        return True

    def _turn(self, timeout: float, also: Sequence[socket.socket]) -> tuple[Packets, bool]:
        """Wait once, and serve each socket that is ready. Also says whether one of `also` is."""
        dealers = {peer.dealer: peer for peer in self._links.values() if peer.dealer is not None}
        others = [other.fileno() for other in also]
        watched: list[Any] = [self._monitor, self._zap, self._router, *dealers, *others]
        milliseconds = max(0, math.ceil(timeout * 1000))
        ready: dict[Any, int] = dict(zmq.zmq_poll([(item, zmq.POLLIN) for item in watched], milliseconds))
        now = monotonic()
        packets: Packets = []
        if self._monitor in ready:
            self._count_callers(now)
        if self._zap in ready:
            self._admit(now)
        for dealer, peer in dealers.items():
            if dealer in ready:
                self._read_dealer(peer, packets, now)
        if self._router in ready:
            self._read_router(packets, now)
        if self._callers.any_dismissed and self._count_callers(now):
            self._callers.hang_up()
        return packets, any(other in ready for other in others)

    def _count_callers(self, now: float) -> bool:
        """Learn which connections have opened and closed. False if there is more to learn."""
        for _ in range(16 * BATCH):
            try:
                report, _endpoint = self._monitor.recv_multipart(zmq.DONTWAIT)
            except zmq.Again:
                return True
            event, descriptor = struct.unpack("=HI", report)
            if event == zmq.EVENT_ACCEPTED:
                self._callers.accepted(descriptor, now)
            else:
                self._callers.closed(descriptor)
        return False

    def _admit(self, now: float) -> None:
        """Answer one ZAP request (ZeroMQ RFC 27). The key becomes the User-Id of the caller's frames."""
        version, request, _domain, address, _route, _mechanism, key = self._zap.recv_multipart()
        origin = address.decode()
        if key not in self._links and not self._skipping:
            origins = [peer.origin for peer in self._links.values() if not peer.trusted]
            if len(origins) < MAX_STRANGERS and origins.count(origin) < MAX_STRANGERS_AT_ONE_ADDRESS:
                self._links[key] = _Link(key, origin, now)
        status = b"200" if key in self._links else b"400"
        self._zap.send_multipart([version, request, status, b"", key.hex().encode(), b""])

    def _read_dealer(self, peer: _Link, packets: Packets, now: float) -> None:
        for _ in range(BATCH):
            if peer.dealer is None or (frame := _receive(peer.dealer)) is None:
                return
            if frame.more or not peer.may_send(len(frame), now):
                peer.hang_up()
                return
            peer.answered = peer.dialled = now
            self._take(peer, frame.bytes, packets, now)

    def _read_router(self, packets: Packets, now: float) -> None:
        for _ in range(BATCH):
            if (route := _receive(self._router)) is None:
                return
            if self._skipping:
                self._skipping = route.more
                continue
            frame = self._router.recv(copy=False)
            self._skipping = frame.more
            descriptor = int(frame.get(zmq.SRCFD))
            peer = self._links.get(bytes.fromhex(str(frame.get("User-Id"))))
            if peer is None or frame.more or not peer.may_send(len(frame), now):
                self._callers.dismiss(descriptor)
                continue
            self._callers.heard(descriptor, peer.key, route.bytes, now)
            data = frame.bytes
            if data[:1] == _PING and len(data) == 3:
                self._follow(peer, (str(frame.get("Peer-Address")), int.from_bytes(data[1:])), now)
                self._send_back(peer, _PONG)
            self._take(peer, data, packets, now)

    def _take(self, peer: _Link, frame: bytes, packets: Packets, now: float) -> None:
        kind = frame[:1]
        peer.heard = now
        if kind == _PACKET:
            packets.append((peer.key, frame[1:]))
        elif kind == _PING:
            peer.parted = False
            if self._next_upkeep - now < PING_SECONDS / 2:
                self._next_upkeep = now  # so that the pings fall into step, and wake each peer once
        elif kind == _KNOCK:
            peer.knock()
        elif kind == _BYE:
            peer.parted = True
            self._send(peer, _BYE_HEARD)
        elif kind == _BYE_HEARD:
            peer.parted = True

    def _follow(self, peer: _Link, address: Address, now: float) -> None:
        """Believe where a peer calls from, unless the address that we have for it works."""
        if address != peer.address and address[1] and (peer.parted or not peer.answers(now)):
            peer.address = address
            if peer.dialled is not None:
                self._dial(peer, now)

    def _upkeep(self, now: float) -> None:
        self._next_upkeep = now + PING_SECONDS
        self._callers.dismiss_silent(now - SILENCE_SECONDS)
        for peer in list(self._links.values()):
            if not peer.trusted and now - peer.heard > SILENCE_SECONDS:
                peer.hang_up()
                del self._links[peer.key]
            elif peer.dialled is not None and now - peer.dialled >= SILENCE_SECONDS:
                self._dial(peer, now)
            else:
                self._send_out(peer, self._ping)


def _receive(source: _Socket) -> zmq.Frame | None:
    try:
        return source.recv(zmq.DONTWAIT, copy=False)
    except zmq.Again:
        return None
