"""Which screen shows each phase of a session."""

from eights.client.screens.door import DoorScreen
from eights.client.screens.lobby import LobbyScreen
from eights.client.screens.sitting import ScreenFor
from eights.client.screens.table.screen import TableScreen
from eights.client.session.snapshot import Phase

SCREENS: ScreenFor = {
    Phase.CONNECTING: DoorScreen,
    Phase.PASSPHRASE: DoorScreen,
    Phase.LOBBY: LobbyScreen,
    Phase.TABLE: TableScreen,
    Phase.FINISHED: TableScreen,
}
