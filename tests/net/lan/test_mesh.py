"""Meshes in one process, on loopback."""

import os
import socket
import threading
import time
from contextlib import ExitStack, closing
from unittest.mock import Mock

import pytest
import zmq

from eights.engine.errors import EightsError, UsageError
from eights.net.allowance import Allowance, Rate
from eights.net.identity import Identity
from eights.net.lan import callers, mesh
from eights.net.lan.mesh import MAX_PACKET, Mesh
from tests.lan.harness import free_port
from tests.lan.pest import dial

HERE = "127.0.0.1"


class Node(Mesh):
    def __init__(self, identity, port):
        super().__init__(identity, port, HERE)
        self.identity, self.link, self.inbox = identity, identity.link, []

    def call(self, other):
        self.connect(other.link, HERE, other.port)


class Bench:
    def __init__(self, stack):
        self.stack, self.nodes = stack, []
        self.context = zmq.Context()
        stack.callback(self.context.destroy, 0)

    def node(self, identity=None, port=0):
        self.nodes.append(Node(identity or Identity(os.urandom(32)), port))
        return self.stack.enter_context(closing(self.nodes[-1]))

    def bare(self, node, identity=None):
        dealer = dial(self.context, identity or Identity(os.urandom(32)), node.link, HERE, node.port)
        return self.stack.enter_context(dealer)

    def stop(self, node):
        self.nodes.remove(node)
        node.close()

    def until(self, happened):
        deadline = time.monotonic() + 30
        while not happened():
            assert time.monotonic() < deadline
            for node in self.nodes:
                node.inbox += node.poll(0.002)

    def deliver(self, sender, receiver, packet):
        """Send again and again, as the table's protocol does."""
        self.until(lambda: sender.send(receiver.link, packet) or (sender.link, packet) in receiver.inbox)


@pytest.fixture
def bench(monkeypatch):
    monkeypatch.setattr(mesh, "CLOSE_SECONDS", 0.05)  # one thread cannot answer its own goodbyes
    with ExitStack() as stack:
        yield Bench(stack)


@pytest.fixture
def hurried(monkeypatch):
    for name in ("PING_SECONDS", "DOUBT_SECONDS", "SILENCE_SECONDS"):
        monkeypatch.setattr(mesh, name, getattr(mesh, name) / 5)


@pytest.fixture
def patient(monkeypatch):
    """No connection ends for silence, so one that ends was cut off for something else."""
    monkeypatch.setattr(mesh, "SILENCE_SECONDS", 600)


def skip_unless_hanging_up():
    if not callers.CAN_HANG_UP:
        pytest.skip("Windows cannot hang up on a caller")


def expect_event(bench, dealer, event, cause):
    with dealer.get_monitor_socket(event) as events:
        try:
            cause()
            bench.until(lambda: events.poll(0))
        finally:
            dealer.disable_monitor()  # or ZeroMQ's thread blocks on its next report


def expect_hang_up(bench, dealer, abuse):
    skip_unless_hanging_up()
    expect_event(bench, dealer, zmq.EVENT_DISCONNECTED, abuse)


def test_packets_arrive_in_order_under_the_senders_key(bench, patient):
    ana, ben = bench.node(), bench.node()
    ben.call(ana)
    packets = [b"", b"\1ab", b"\4", bytes(MAX_PACKET)]
    for packet in [bytes(MAX_PACKET + 1), *packets]:
        ben.send(ana.link, packet)
    bench.until(lambda: len(ana.inbox) == len(packets))
    assert ana.inbox == [(ben.link, packet) for packet in packets]
    assert ana.address_of(ben.link) == (HERE, ben.port)


def test_a_peer_that_cannot_be_dialled_is_answered_over_its_own_call(bench):
    ana, ben = bench.node(), bench.node()
    ben.call(ana)
    bench.deliver(ben, ana, b"hello")
    bench.deliver(ana, ben, b"welcome")
    assert ana.directions(ben.link) == (False, True)


def test_a_stranger_can_ask_for_one_knock_but_is_never_dialled(bench, patient):
    ana, ben = bench.node(), bench.node()
    ben.call(ana)
    for _ in range(5):
        ben.ask_to_knock(ana.link)
    bench.deliver(ben, ana, b"that is all")
    bench.until(lambda: ben.times_called)
    bench.deliver(ana, ben, b"goodbye")
    assert (ben.times_called, ana._links[ben.link].dealer) == (1, None)


def test_a_routing_id_does_not_name_the_sender(bench):
    ana, ben, liar = bench.node(), bench.node(), Identity(os.urandom(32))
    dealer = bench.bare(ana, liar)
    dealer.disconnect(dealer.last_endpoint)
    dealer.routing_id = ben.link.hex().encode()
    dealer.connect(f"tcp://{HERE}:{ana.port}")
    dealer.send(b"\0I am Ben")
    bench.until(lambda: ana.inbox)
    assert ana.inbox == [(liar.link, b"I am Ben")]


def test_an_impostor_at_a_peers_address_gets_nothing(bench):
    ana, ben, impostor = bench.node(), bench.node(), bench.node()
    ana.connect(ben.link, HERE, impostor.port)
    ana.send(ben.link, b"for Ben")
    ana.call(impostor)
    bench.deliver(ana, impostor, b"for you")
    assert (ana.link, b"for Ben") not in impostor.inbox


def test_a_peer_is_followed_to_a_new_port(bench, hurried):
    ana, ben = bench.node(), bench.node()
    ana.call(ben)
    bench.deliver(ana, ben, b"before")
    moved = bench.node(ben.identity)
    bench.stop(ben)
    moved.call(ana)
    bench.until(lambda: ana.directions(ben.link).outward and ana.address_of(ben.link) == (HERE, moved.port))
    bench.deliver(ana, moved, b"after")


def test_a_refused_caller_gets_in_once_there_is_room(bench, hurried, monkeypatch):
    monkeypatch.setattr(mesh, "MAX_STRANGERS", 0)
    ana, ben = bench.node(), bench.node()
    ben.call(ana)
    first = ben._links[ana.link].dealer
    bench.until(lambda: ben.send(ana.link, b"early") or first.closed)
    assert not ana.inbox
    ana.trust(ben.link)
    bench.deliver(ben, ana, b"now")


@pytest.mark.parametrize("limit", ["MAX_STRANGERS", "MAX_STRANGERS_AT_ONE_ADDRESS"])
def test_strangers_are_few_and_players_always_get_in(bench, patient, monkeypatch, limit):
    monkeypatch.setattr(mesh, limit, 3)
    ana, ben = bench.node(), bench.node()
    ana.trust(ben.link)
    for _ in range(3):
        bench.bare(ana).send(b"\0in")
    bench.until(lambda: len(ana.inbox) == 3)
    expect_event(bench, bench.bare(ana), zmq.EVENT_HANDSHAKE_FAILED_AUTH, lambda: None)
    ben.call(ana)
    bench.deliver(ben, ana, b"a player")


def test_a_silent_stranger_gives_up_its_place(bench, hurried):
    ana, ben = bench.node(), bench.node()
    ben.call(ana)
    bench.deliver(ben, ana, b"hello")
    bench.stop(ben)
    bench.until(lambda: ana.address_of(ben.link) is None)


@pytest.mark.parametrize("frames", [[bytes(MAX_PACKET + 2)], [bytes(4 * MAX_PACKET)], [b"\0two", b"\0parts"]])
def test_an_oversized_or_multipart_message_ends_its_connection(bench, patient, frames):
    ana, pest = bench.node(), Identity(os.urandom(32))
    ana.trust(pest.link)
    dealer = bench.bare(ana, pest)
    expect_hang_up(bench, dealer, lambda: dealer.send_multipart(frames))
    assert not ana.inbox


def test_a_message_of_very_many_parts_holds_up_neither_the_caller_nor_the_other_direction(bench, patient):
    ana, ben = bench.node(), bench.node()
    ana.call(ben)
    bench.deliver(ana, ben, b"hello")
    bench.bare(ana).send_multipart([b"\0part"] * 20_000)
    bench.until(lambda: ana._skipping)
    bench.deliver(ben, ana, b"meanwhile")
    assert ana._skipping
    bench.until(lambda: not ana._skipping)
    assert set(ana.inbox) == {(ben.link, b"meanwhile")}


def test_a_connection_that_completes_no_message_is_ended(bench, hurried):
    """This is all that bounds what ZeroMQ keeps of a multipart message with no last part."""
    ana = bench.node()
    expect_hang_up(bench, bench.bare(ana), lambda: None)


@pytest.mark.parametrize(("size", "most"), [(1, 20), (1_000, 5)])
@pytest.mark.parametrize("rates", ["STRANGER_RATES", "PLAYER_RATES"])
def test_a_flood_is_cut_off_and_others_get_through(bench, patient, monkeypatch, rates, size, most):
    monkeypatch.setattr(mesh, rates, (Rate(0, 20), Rate(0, 5_500)))
    ana, ben, pest = bench.node(), bench.node(), Identity(os.urandom(32))
    if rates == "PLAYER_RATES":
        ana.trust(pest.link)
    dealer = bench.bare(ana, pest)
    expect_hang_up(bench, dealer, lambda: [dealer.send(bytes(size)) for _ in range(500)])
    ben.call(ana)
    bench.deliver(ben, ana, b"still here")
    assert sum(link == pest.link for link, _ in ana.inbox) == most


def test_a_flood_from_a_dialled_peer_is_cut_off_too(bench, patient, monkeypatch):
    ana, ben = bench.node(), bench.node()
    with monkeypatch.context() as patched:
        patched.setattr(mesh, "PLAYER_RATES", (Rate(0, 20), Rate(0, 10_000)))
        ana.call(ben)
    bench.until(lambda: ben.directions(ana.link).inward)
    for _ in range(100):
        ben.send(ana.link, b"flood")
    bench.until(lambda: not ben.directions(ana.link).inward)
    assert 0 < len(ana.inbox) <= 20


def test_a_player_may_send_far_more_than_a_stranger(bench, patient):
    ana, ben = bench.node(), bench.node()
    ana.trust(ben.link)
    ben.call(ana)
    for lap in range(1, 11):
        for packet in [bytes(MAX_PACKET)] * 4 + [b"step"] * 196:
            ben.send(ana.link, packet)
        bench.until(lambda lap=lap: len(ana.inbox) == 200 * lap)


def test_where_nobody_can_hang_up_a_frozen_caller_is_dismissed_and_gets_back_in(bench, hurried, monkeypatch):
    monkeypatch.setattr(callers, "CAN_HANG_UP", False)
    monkeypatch.setattr(callers.Callers, "hang_up", Mock(side_effect=AssertionError("libzmq would abort")))
    ana, ben = bench.node(), bench.node()
    ana.trust(ben.link)
    ben.call(ana)
    bench.deliver(ana, ben, b"before")
    bench.nodes.remove(ben)
    bench.until(lambda: not ana.directions(ben.link).inward)
    bench.nodes.append(ben)
    bench.deliver(ana, ben, b"after")


def test_idle_connections_are_few(bench, patient):
    skip_unless_hanging_up()
    ana, ben = bench.node(), bench.node()
    address = HERE, ana.port
    idle = [
        bench.stack.enter_context(socket.create_connection(address)) for _ in range(callers.MAX_UNNAMED + 1)
    ]
    idle[0].setblocking(False)

    def oldest_is_closed():
        try:
            return not idle[0].recv(100)
        except BlockingIOError:
            return False

    bench.until(oldest_is_closed)
    ben.call(ana)
    bench.deliver(ben, ana, b"still room")


def test_one_key_keeps_one_connection(bench, patient):
    ana, pest = bench.node(), Identity(os.urandom(32))
    first = bench.bare(ana, pest)
    first.send(b"\0first")
    bench.until(lambda: ana.inbox)
    expect_hang_up(bench, first, lambda: bench.bare(ana, pest).send(b"\0second"))


def test_sending_to_the_absent_neither_blocks_nor_queues_without_end(bench, patient):
    ana, ben = bench.node(), bench.node()
    ana.send(os.urandom(32), b"to nobody")
    ben.trust(ana.link)
    ana.call(ben)  # who is not polled yet, and so cannot finish the handshake
    for _ in range(5 * mesh.SEND_QUEUE):
        ana.send(ben.link, b"queued")
    bench.deliver(ana, ben, b"last")
    assert ben.inbox.count((ana.link, b"queued")) <= mesh.SEND_QUEUE


@pytest.mark.parametrize("host", ["", "example.invalid", "192.0.2.1", "127.0.0.1:1;127.0.0.1", "\0"])
def test_only_an_address_in_reach_is_dialled(bench, host):
    ana, link = bench.node(), os.urandom(32)
    ana._dial = lambda peer, now: None
    ana.connect(link, host, 1)
    assert ana.address_of(link) is None


def test_closing_delivers_the_last_packets(bench, patient, monkeypatch):
    ana, ben = bench.node(), bench.node()
    ana.trust(ben.link)
    ben.call(ana)
    bench.deliver(ben, ana, b"hello")
    bench.nodes.remove(ben)
    with monkeypatch.context() as patched:
        patched.setattr(mesh, "CLOSE_SECONDS", 30)
        for _ in range(100):
            ben.send(ana.link, bytes(MAX_PACKET))
        ben.send(ana.link, b"last")
        closer = threading.Thread(target=ben.close)
        closer.start()
        closer.join(0.3)  # a receiver that is busy for longer than sockets linger
        bench.until(lambda: (ben.link, b"last") in ana.inbox and not closer.is_alive())


def test_closing_does_not_wait_for_ever(bench):
    ana, ben = bench.node(), bench.node()
    ana.call(ben)
    ana.connect(os.urandom(32), HERE, free_port())
    bench.deliver(ana, ben, b"hello")
    for _ in range(100):
        ana.send(ben.link, bytes(MAX_PACKET))
    ana.close()
    bench.stack.enter_context(closing(Mesh(ana.identity, ana.port, HERE)))  # the port is free again


def test_an_interrupted_close_still_frees_everything(bench, patient, monkeypatch):
    monkeypatch.setattr(mesh, "CLOSE_SECONDS", 1)
    ana, ben = bench.node(), bench.node()
    ana.call(ben)
    ana._turn = Mock(side_effect=KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        ana.close()
    bench.stack.enter_context(closing(Mesh(ana.identity, ana.port, HERE)))


def test_another_socket_ends_the_wait(bench):
    ours, theirs = map(bench.stack.enter_context, socket.socketpair())
    theirs.send(b"!")
    assert bench.node().poll(3600, also=[ours]) == []


def test_a_chosen_port_in_use_is_an_error(bench):
    port = bench.node().port
    with pytest.raises(EightsError, match=f"Port {port} is in use.*--port"):
        bench.node(port=port)


def test_the_default_is_the_next_free_port(bench, monkeypatch):
    taken, free = bench.node().port, free_port()
    monkeypatch.setattr(mesh, "TABLE_PORTS", [taken, free])
    assert bench.node(port=None).port == free
    with pytest.raises(EightsError, match="all in use"):
        bench.node(port=None)


def test_an_unknown_interface_lists_the_real_ones():
    with pytest.raises(UsageError, match=r"'wlan99'.*127\.0\.0\.1"):
        Mesh(Identity(bytes(32)), 0, "wlan99")


def test_an_allowance_refills_up_to_its_burst():
    allowance = Allowance(Rate(10, 20), now=0)
    assert [allowance.spend(15, now) for now in (0, 0.5, 1, 100, 100)] == [True, False, True, True, False]
