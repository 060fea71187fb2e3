"""What the screens of one table share: the session, its latest snapshot, the story so far, chat and help."""

from collections import deque
from collections.abc import Callable, Mapping
from functools import partial

from eights.client.home import Home
from eights.client.screens import commands
from eights.client.screens.help import help_page
from eights.client.screens.kit.canvas import Box, Canvas
from eights.client.screens.kit.field import Field
from eights.client.screens.kit.screen import Actions, Screen, Stage
from eights.client.session.controls import Session
from eights.client.session.snapshot import MAX_CHAT, Line, Phase, Snapshot

MAX_LINES = 1000  # kept to look back at
LATEST_LINES = 200

ScreenFor = Mapping[Phase, type["SittingScreen"]]


class Sitting:
    """Follows a session, and keeps the screen for its phase on the stage until it closes."""

    def __init__(
        self,
        stage: Stage,
        home: Home,
        session: Session,
        screens: ScreenFor,
        on_closed: Callable[[Snapshot], object],
    ) -> None:
        self.stage = stage
        self.home = home
        self.session = session
        self.snap = Snapshot(Phase.CONNECTING)
        self.lines: deque[Line] = deque(maxlen=MAX_LINES)
        self._screens = screens
        self._on_closed = on_closed
        self._screen = screens[self.snap.phase](self)
        stage.show(self._screen)
        session.start(lambda snap: stage.terminal.post(partial(self._follow, snap)))

    def latest_lines(self) -> list[Line]:
        return list(self.lines)[-LATEST_LINES:]

    def _follow(self, snap: Snapshot) -> None:
        before, self.snap = self.snap, snap
        for line in snap.lines:
            if not self.lines or line.number > self.lines[-1].number:
                self.lines.append(line)
                if line.kind == "alert":
                    self.stage.notify(line.text)
        wanted = self._screens.get(snap.phase)
        rematched = (before.phase, snap.phase) == (Phase.FINISHED, Phase.TABLE)
        if rematched or wanted is not type(self._screen):
            self.stage.close_above(self._screen)
            self._screen.close()
            if wanted is None:
                self._on_closed(snap)
                return
            # A message half typed in the lobby must not spill onto the table as keys.
            chat, self._screen = self._screen.field, wanted(self)
            self._screen.field = chat
            self.stage.show(self._screen)
        self._screen.follow(before)


class SittingScreen(Screen):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting.stage)
        self.sitting = sitting
        self.session = sitting.session
        self.home = sitting.home

    @property
    def snap(self) -> Snapshot:
        return self.sitting.snap

    def follow(self, before: Snapshot) -> None:
        """A new snapshot has come."""

    def own_actions(self) -> Actions:
        return {}

    def leave(self) -> None:
        self.session.close()

    def actions(self) -> Actions:
        if self.field:
            return {commands.SEND: self._send_chat, commands.CANCEL: self._close_chat}
        actions = self.own_actions()
        return actions | {
            commands.CHAT.quiet_unless(not self.snap.solo): self._open_chat if self._may_chat() else None,
            commands.HELP: self._show_help,
            commands.LEAVE: None if actions.get(commands.CANCEL) else self.leave,
        }

    def paste(self, text: str) -> None:
        """A paste is only ever a message, never keys."""
        if self.field is None and self._may_chat():
            self._open_chat()
        super().paste(text)

    def draw_chat(self, canvas: Canvas) -> None:
        if self.field:
            self.field.draw(canvas, Box(1, canvas.box.height - 2, canvas.box.width - 2, 1), "Say: ")

    def _may_chat(self) -> bool:
        return bool(self.snap.players) and not self.snap.watching

    def _open_chat(self) -> None:
        self.field = Field(MAX_CHAT, self.stage.notify)

    def _send_chat(self) -> None:
        if self.field and self.field.text.strip():
            self.session.say(self.field.text.strip())
        self._close_chat()

    def _close_chat(self) -> None:
        self.field = None
        self.regain_keys()

    def _show_help(self) -> None:
        self.stage.show(help_page(self.stage, self.actions(), self.snap.terms))
