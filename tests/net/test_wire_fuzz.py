"""Mangled packets, from a stranger or under a member's own signature, never crash or mislead a peer."""

from random import Random

import pytest

from eights.net.codec import encode
from eights.net.table.messages import BODIES, FRAMES, MAX_PACKET, Signed
from tests.net.faults.referee import contents
from tests.net.faults.roles import Rogue
from tests.net.faults.world import World

ODD = [
    None,
    True,
    0,
    1,
    2,
    9,
    10,
    2**31,
    2**32 - 1,
    -1,
    b"",
    bytes(32),
    "",
    "absent",
    "goodbye",
    (),
    (0,),
    (2, 2),
]


def mangled(rng, data):
    at = rng.randrange(len(data))
    return rng.choice(
        [
            data[:at],
            data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :],
            data[:at] + rng.randbytes(rng.randint(1, 9)) + data[at:],
            bytes([rng.randrange(12)]) + data[1:],
            data[:1] + b"\x91" * 2000,
            data + bytes(MAX_PACKET),
        ]
    )


def reshaped(rng, value):
    """The same value with one part, at any depth, changed."""
    if isinstance(value, tuple) and value and rng.random() < 0.9:
        at = rng.randrange(len(value))
        return (*value[:at], reshaped(rng, value[at]), *value[at + 1 :])
    if isinstance(value, bytes) and value and rng.random() < 0.8:
        return mangled(rng, value)[:15_000]
    return value + 1 if type(value) is int and rng.random() < 0.5 else rng.choice(ODD)


def tap(world, spoil):
    """After each real packet from peer 2, send peer 0 whatever `spoil` makes of it."""
    post = world.post

    def posting(source, link, packet):
        post(source, link, packet)
        if source.index == 2 and link == world[0].identity.link:
            for junk in spoil(packet):
                post(source, link, junk)

    world.post = posting


@pytest.mark.parametrize("seed", range(4))
def test_junk_is_dropped_and_the_game_goes_on(seed):
    rng, world = Random(seed), World(seed, 3, thinking=1)
    world.referee.overhear = lambda machine, packet: []

    def spoil(packet):
        world[0].peer.receive(rng.randbytes(32), mangled(rng, packet), world.now)
        return [mangled(rng, packet) for _ in range(25)]

    tap(world, spoil)
    assert world.finish().removals == ()


@pytest.mark.parametrize("seed", range(40))
def test_nonsense_that_a_member_signed_harms_only_that_member(seed):
    rng, world = Random(seed), World(seed, 3, kinds={2: Rogue}, thinking=0.5)
    world.exits, chance = False, rng.choice([0.1, 0.3])

    def spoil(packet):
        body = contents(packet)
        if type(body) is not list and rng.random() < chance:
            for _ in range(3):
                data = BODIES.encode(body)[:1] + encode(reshaped(rng, tuple(body)))
                yield FRAMES.encode(Signed(data, world[2].identity.sign(Signed(data, b"").id)))

    tap(world, spoil)
    assert world.finish(0, 1).members[:2] == (0, 1)
