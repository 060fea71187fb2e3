from math import inf
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from eights.client.session.game.lull import QUIET_SECONDS, Lull
from eights.engine.pack import Pack
from eights.engine.rules import CLASSIC
from eights.net.steps.state import Stage

PACK = Pack(CLASSIC, 2)


def peer_at(stage, me=0):
    state = SimpleNamespace(step=7, stage=stage, members=(0, 1), match=SimpleNamespace(pack=PACK))
    return Mock(state=state, me=me)


def test_the_work_waits_until_the_table_has_been_still_and_is_done_once():
    peer = peer_at(Stage.MOVE)
    lull, prepare = Lull(peer), peer.vault.nonces.prepare
    assert lull.use(0) == QUIET_SECONDS
    peer.state.step += 1
    assert lull.use(QUIET_SECONDS) == pytest.approx(QUIET_SECONDS)
    prepare.assert_not_called()
    assert lull.use(1) == lull.use(2) == inf
    prepare.assert_called_once_with(PACK.in_order)


@pytest.mark.parametrize("peer", [peer_at(Stage.SHUFFLE), peer_at(Stage.MOVE, me=None)])
def test_a_deal_is_not_slowed_and_a_spectator_has_nothing_to_prove(peer):
    lull = Lull(peer)
    assert lull.use(0) == lull.use(1) == inf
    peer.vault.nonces.prepare.assert_not_called()
