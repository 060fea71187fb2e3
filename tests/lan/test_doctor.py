"""`eights doctor`, against real faults."""

import pytest


@pytest.fixture
def lan(make_private_lan):
    return make_private_lan(2)


def add_adapter(host, name, address, route):
    host.namespace.ip(
        f"link add name {name} up type veth peer name end0",
        "link set dev end0 up",
        f"address add {address} dev {name}",
        f"route add {route} dev {name}",
    )


FAULTS = {
    "our firewall": (
        lambda lan, here, there: here.refuse_callers(),
        "A firewall on this computer blocks incoming",
    ),
    "their firewall": (
        lambda lan, here, there: there.refuse_callers(),
        "A firewall on 10.88.0.2 blocks TCP and UDP port 28801",
    ),
    "their firewall, rejecting TCP": (
        lambda lan, here, there: there.firewall("tcp dport 28801 reject"),
        "A firewall on 10.88.0.2 blocks TCP port 28801",
    ),
    "their firewall, UDP": (
        lambda lan, here, there: there.firewall("meta l4proto udp drop"),
        "A firewall on 10.88.0.2 blocks UDP port 28801",
    ),
    "our firewall, outgoing": (
        lambda lan, here, there: here.firewall("drop", hook="output"),
        "This computer forbids the game's outgoing packets",
    ),
    "no broadcasts": (
        lambda lan, here, there: [host.firewall("meta pkttype != host drop") for host in lan.hosts],
        "eights join 10.88.0.2:28801",
    ),
    "isolation": (lambda lan, here, there: lan.split(there), "client isolation"),
    "a VPN": (
        lambda lan, here, there: add_adapter(here, "tun0", "10.99.0.5/24", "10.88.0.0/25"),
        "Disconnect the VPN",
    ),
    "Docker": (
        lambda lan, here, there: add_adapter(here, "docker0", "172.17.0.1/16", "10.88.0.0/25"),
        "Stop Docker",
    ),
    "no route": (
        lambda lan, here, there: here.namespace.ip("address flush dev eth0"),
        "no route to 10.88.0.2",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_cause_is_named(lan, fault):
    here, there = lan.hosts
    cause, words = FAULTS[fault]
    cause(lan, here, there)
    there.python("tests.lan.stand", "Ana").expect("up")
    doctor = here.run("doctor", there.address)
    assert words in doctor.output
    assert (doctor.wait(), doctor.output.count("Likely cause"), doctor.errors) == (1, 1, "")


def test_a_sound_network_with_and_without_a_table(lan):
    here, there = lan.hosts
    assert "is in reach, but has no table" in here.run("doctor", there.address).output
    there.python("tests.lan.stand", "Ana").expect("up")
    both, alone = here.start("doctor", there.address), there.start("doctor")
    assert (both.wait(), alone.wait()) == (0, 0)
    assert "All is well" in both.output
    for fact in ("eth0  10.88.0.2/24", "in use: 28801", "Ana's table", "28800"):
        assert fact in alone.output


@pytest.mark.parametrize("typed", ["10.88.0.2:99999", "224.0.0.1", "no-such-computer.invalid", "a..b"])
def test_a_bad_address_is_quoted(lan, typed):
    doctor = lan.hosts[0].run("doctor", typed)
    assert doctor.wait() in (1, 2)
    assert typed in doctor.errors
