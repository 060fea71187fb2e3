"""The games played so far. Each opens a replay or an audit."""

from functools import partial

from eights.client.history import Game, opponents, past_games
from eights.client.home import Home
from eights.client.screens import commands
from eights.client.screens.kit.canvas import Canvas, pad
from eights.client.screens.kit.dialogs import Choice, wait_for
from eights.client.screens.kit.menu import Item, Menu
from eights.client.screens.kit.screen import Actions, Screen, Stage, draw_header
from eights.client.text import counted, listed
from eights.engine.errors import EightsError

MOST_OPPONENTS = 4


def show_past_games(stage: Stage, home: Home) -> None:
    def show(games: list[Game]) -> None:
        if not games:
            raise EightsError("You have not played a game yet.")
        stage.show(PastGames(stage, home, games))

    wait_for(stage, "Reading your games…", partial(past_games, home), show)


class PastGames(Screen):
    def __init__(self, stage: Stage, home: Home, games: list[Game]) -> None:
        super().__init__(stage)
        self._home = home
        self._games = games
        self._opponents = opponents(games)[:MOST_OPPONENTS]
        items = [
            Item(
                f"{game.when}  {game.result}",
                f"{game.rules} · {counted(game.hands, 'hand')} · {listed(p.name for p in game.players)}",
                partial(self._offer, game),
            )
            for game in games
        ]
        self._menu = Menu(lambda: items)

    def draw(self, canvas: Canvas) -> None:
        body = draw_header(canvas, "Past games").centred(130, 44)
        games = body._replace(height=body.height - (len(self._opponents) + 2) * bool(self._opponents))
        self._menu.draw(canvas, canvas.panel(games, counted(len(self._games), "game")), 32)
        if self._opponents:
            box = canvas.panel(body.below(games.height), "How you finished against them")
            for y, other in enumerate(self._opponents, box.y):
                record = f"ahead {other.ahead}, behind {other.behind}, level {other.level}"
                canvas.spans(
                    box.x,
                    y,
                    [(pad(other.name, 25), ""), (pad(other.key[:8], 9), "dim"), (record, "")],
                    box.width,
                )

    def actions(self) -> Actions:
        game = self._games[self._menu.index]
        return self._menu.actions() | {
            commands.REPLAY: partial(self._replay, game),
            commands.AUDIT: partial(self._audit, game),
            commands.BACK: self.close,
        }

    def scroll(self, rows: int) -> None:
        self._menu.move(rows)

    def _offer(self, game: Game) -> None:
        items = [
            Item("Replay", "step through it, with the cards face up", partial(self._replay, game)),
            Item("Audit", "check that it was fair", partial(self._audit, game)),
        ]
        self.stage.show(Choice(self.stage, game.when, items, f"Its log is {game.log}"))

    def _replay(self, game: Game) -> None:
        self.stage.notify(f"Run: eights replay {game.log}")

    def _audit(self, game: Game) -> None:
        self.stage.notify(f"Run: eights audit {game.log}")
