"""The TCP connections that others have made to us.

ZeroMQ accepts any number of them, can close none, and buffers a multipart message until its last
part, however long that takes. It does report their descriptors, and shutting one down makes it let go.
"""

import socket
import sys
from contextlib import suppress
from dataclasses import dataclass

MAX_UNNAMED = 32  # connections that have yet to deliver a message

# Winsock answers a read or a write after a shutdown with WSAESHUTDOWN, on which libzmq aborts the process.
# There a dismissed connection only gets no more answers, so an honest caller soon dials afresh.
CAN_HANG_UP = sys.platform != "win32"


@dataclass
class Caller:
    descriptor: int
    heard: float
    link: bytes | None = None
    route: bytes = b""  # ZeroMQ's routing id, good for replies only


class Callers:
    def __init__(self) -> None:
        self.count = 0  # of all so far
        self._open: dict[int, Caller] = {}
        self._by_link: dict[bytes, Caller] = {}
        self._unwanted: set[int] = set()

    def of(self, link: bytes) -> Caller | None:
        return self._by_link.get(link)

    def accepted(self, descriptor: int, now: float) -> None:
        self.count += 1
        self.closed(descriptor)
        self._open[descriptor] = Caller(descriptor, now)
        unnamed = [caller for caller in self._open.values() if caller.link is None]
        if len(unnamed) > MAX_UNNAMED:
            self.dismiss(unnamed[0].descriptor)

    def closed(self, descriptor: int) -> None:
        self._unwanted.discard(descriptor)
        if caller := self._open.pop(descriptor, None):
            self._unname(caller)

    def heard(self, descriptor: int, link: bytes, route: bytes, now: float) -> None:
        """Note a whole message. A link keeps one connection: the last one to speak for the first time."""
        caller = self._open.get(descriptor)
        if caller is None:
            return
        if caller.link != link:
            self._unname(caller)  # a late message from a closed connection had the same descriptor
            if earlier := self._by_link.get(link):
                self.dismiss(earlier.descriptor)
            caller.link = link
            self._by_link[link] = caller
        caller.route, caller.heard = route, now

    def dismiss(self, descriptor: int) -> None:
        if descriptor in self._open:
            self.closed(descriptor)
            if CAN_HANG_UP:
                self._unwanted.add(descriptor)

    def dismiss_silent(self, since: float) -> None:
        for caller in [caller for caller in self._open.values() if caller.heard < since]:
            self.dismiss(caller.descriptor)

    @property
    def any_dismissed(self) -> bool:
        return bool(self._unwanted)

    def hang_up(self) -> None:
        """End the dismissed connections. Report all that have closed first: descriptors are reused."""
        while self._unwanted:
            with suppress(OSError):
                borrowed = socket.socket(fileno=self._unwanted.pop())
                try:
                    borrowed.shutdown(socket.SHUT_RDWR)
                finally:
                    borrowed.detach()

    def _unname(self, caller: Caller) -> None:
        if caller.link is not None:
            del self._by_link[caller.link]
