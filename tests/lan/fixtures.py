"""The harness, for pytest. tests/conftest.py offers these to every test."""

from contextlib import ExitStack

import pytest

from tests.lan.harness import has_namespaces, open_lan


@pytest.fixture
def make_lan(tmp_path):
    """`make_lan(size)` gives a `Lan`: of namespaces where they can be made, and on loopback elsewhere."""
    with ExitStack() as stack:

        def make(size):
            lan = stack.enter_context(open_lan(size, tmp_path))
            # pytest shows this only if the test fails.
            stack.callback(lambda: print(*(program.report() for program in lan.programs), sep="\n"))
            return lan

        yield make


@pytest.fixture
def make_private_lan(make_lan):
    """The same, for a test of discovery or of network faults, which loopback cannot stand in for."""
    if not has_namespaces():
        pytest.skip("needs Linux network namespaces (root or `unshare -rn`), iproute2 and nftables")
    return make_lan
