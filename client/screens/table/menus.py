"""The two questions that a table can raise: leaving it, and voting someone off it."""

from functools import partial

from eights.client.screens import commands
from eights.client.screens.kit.dialogs import Choice
from eights.client.screens.kit.menu import Item
from eights.client.screens.kit.screen import Actions
from eights.client.screens.sitting import Sitting
from eights.client.text import listed


class Leaving(Choice):
    def __init__(self, sitting: Sitting) -> None:
        snap, self._session = sitting.snap, sitting.session
        items = [
            Item("Keep playing"),
            Item("Come back later", "eights resume brings you back", self._session.close),
            Item("Leave for good", "you rank last in this match", self._session.leave),
        ]
        if not snap.solo and (snap.paused or len(snap.other_people) <= 1):
            items.append(Item("End the table", "it is kept as unfinished", self._session.abandon))
        text = "The table waits for you."
        if not snap.solo and snap.terms:
            text = (
                f"The others wait {snap.terms.grace} seconds for you. After that a majority "
                "can play on, and you are dealt back in at the next hand."
            )
        super().__init__(sitting.stage, "Leave the table?", items, text)

    def actions(self) -> Actions:
        return {commands.STOP: self._session.close} | super().actions()


def vote_choice(sitting: Sitting) -> Choice:
    snap = sitting.snap
    items = [Item("Never mind")]
    for seat in snap.other_people:
        player = snap.players[seat]
        label = f"{'Take back my vote on' if player.my_kick_vote else 'Remove'} {player.name}"
        votes = f"votes: {listed(player.kick_votes)}" if player.kick_votes else ""
        items.append(Item(label, votes, partial(sitting.session.vote_kick, seat, not player.my_kick_vote)))
    text = "It takes more than half of the players, and is for the rest of the match."
    if len(items) == 2:
        text += " Two cannot outvote each other: to stop, leave and choose “End the table”."
    return Choice(sitting.stage, "Vote to remove a player", items, text)
