"""One turn of mine: gather a move from as many lines as it takes, and check it before it is sent."""

from typing import TYPE_CHECKING

from eights.client.line import readout
from eights.client.typed import Wish, read_wish
from eights.engine.cards import SUIT_NAMES, Card
from eights.engine.errors import UsageError
from eights.engine.moves import Move, Play

if TYPE_CHECKING:
    from eights.client.line.sitting import Sitting

_BACK = ("back", "cancel")


class Turn:
    def __init__(self, sitting: "Sitting") -> None:
        assert sitting.now.view
        self._sitting, self._say = sitting, sitting.console.say
        self._view, self._id = sitting.now.view, sitting.now.turn_id
        self._choices: list[Move] = []  # as they were last numbered
        self._unnamed: tuple[Card, ...] = ()  # a play that waits for its suit
        self._called = False

    def read_out(self) -> None:
        sort = self._sitting.home.settings.sort
        self._unnamed, self._choices = (), readout.choices(self._view, sort)
        self._say(
            *readout.turn(self._sitting.now, self._view, sort), "Your move? Type a number, a card, or help."
        )

    def take(self, text: str) -> None:
        if text.lower() in _BACK:
            self.read_out()
            return
        wish = read_wish(text, self._choices, naming=bool(self._unnamed))
        self._called |= wish.announce
        if wish.other:
            self._send(wish.other)
        elif wish.cards or (self._unnamed and wish.suit is not None):
            self._play(wish)
        elif wish.announce:
            self._say(
                f"Last card will be called with your play. Now the {'suit' if self._unnamed else 'card'}."
            )
        else:
            raise UsageError("Say which card, as in 8h, or type the number of a choice.")

    def _play(self, wish: Wish) -> None:
        play = self._view.play(wish.cards or self._unnamed, wish.suit, self._called)
        if self._view.lacks_suit(play):
            self._unnamed = play.cards
            self._choices = [Play(play.cards, suit) for suit in range(len(SUIT_NAMES))]
            suits = ", ".join(f"{number} {name}" for number, name in enumerate(SUIT_NAMES, 1))
            self._say(f"Which suit do you name? {suits}; or back.")
        else:
            self._send(play)

    def _send(self, move: Move) -> None:
        self._view.check(move)
        self._sitting.session.play(move, self._id)
        self._sitting.expect(lambda now: now.turn_id != self._id or not now.my_turn)
