"""The one table of line mode's commands, which also makes its help."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from eights.client.arguments import bot_levels, pace_seconds
from eights.client.home import CHOICES
from eights.client.line import readout, terms
from eights.client.narrate import move_words
from eights.client.session.snapshot import Phase, Snapshot, Terms
from eights.client.text import counted, did_you_mean, listed, quote
from eights.engine.errors import UsageError
from eights.engine.rules_file import PRESETS, load_rules, saved_rules
from eights.net.table.charter import name_key

if TYPE_CHECKING:
    from eights.client.line.sitting import Sitting

STORY_LINES = 20


class When(NamedTuple):
    holds: Callable[[Snapshot], bool]
    words: str


ALWAYS = When(lambda now: True, "")
SEATED = When(lambda now: now.terms is not None, "once you are at a table")
IN_COMPANY = When(lambda now: now.terms is not None and not now.watching, "when you have a seat")
IN_LOBBY = When(lambda now: now.phase is Phase.LOBBY and not now.watching, "in the lobby")
HOSTING = When(lambda now: now.phase is Phase.LOBBY and now.hosting, "for the host, in the lobby")
STARTED = When(lambda now: now.phase in (Phase.TABLE, Phase.FINISHED), "once the game has started")
PLAYING = When(lambda now: now.phase is Phase.TABLE and not now.watching, "while you are in a game")
VOTING = When(lambda now: PLAYING.holds(now) and not now.solo, "in a game with other people")
FINISHED = When(lambda now: now.phase is Phase.FINISHED and not now.watching, "when your match is over")


class Order(NamedTuple):
    usage: str  # its name, then what follows in capitals, in brackets if it may be left out
    help: str
    when: When
    act: Callable[["Sitting", str], None]
    aliases: tuple[str, ...] = ()
    any_time: bool = True  # from a pipe, it need not wait for a prompt

    @property
    def name(self) -> str:
        return self.usage.split()[0]

    def carry_out(self, sitting: "Sitting", rest: str) -> None:
        wanted = self.usage.partition(" ")[2]
        if not self.when.holds(sitting.now):
            raise UsageError(f"{self.name} works only {self.when.words}.")
        if rest and not wanted:
            raise UsageError(f"{self.name} stands alone; I did not expect {quote(rest)}.")
        if not rest and wanted and not wanted.startswith("["):
            raise UsageError(f"Type it so: {self.usage}")
        self.act(sitting, rest)


def find_order(text: str) -> tuple[Order | None, str]:
    """The command that a line starts with, and the rest of the line."""
    word, *rest = text.removeprefix("/").split(maxsplit=1) or [""]
    return _BY_WORD.get(word.lower()), "".join(rest)


def unknown(text: str, now: Snapshot) -> UsageError:
    known = [order.name for order in ORDERS if order.when.holds(now)] + ["draw", "pass"] * now.my_turn
    hint = did_you_mean(text.split()[0], known) or " Type help for the commands."
    return UsageError(f"I don't understand {quote(text)}.{hint}")


# Looking


def _help(sitting: "Sitting", _: str) -> None:
    if PLAYING.holds(sitting.now):
        sitting.console.say(
            "On your turn, type draw, pass, a choice's number, or a card: 8h, 8 hearts or eight of hearts.",
            "The suit to name and the last-card call can follow, as in: 8h spades last",
            "Where the rules allow sets, type the cards in order, as in: 7c 7d",
        )
    sitting.console.say(*(f"  {o.usage}: {o.help}." for o in ORDERS if o.when.holds(sitting.now)))


def _table(sitting: "Sitting", _: str) -> None:
    now = sitting.now
    sitting.console.say(
        *([readout.lobby(now), now.status] if now.phase is Phase.LOBBY else readout.table(now))
    )


def _hand(sitting: "Sitting", _: str) -> None:
    if sitting.turn:
        sitting.turn.read_out()
    elif view := sitting.now.view:
        sitting.console.say(readout.my_cards(view, sitting.home.settings.sort))
    else:
        sitting.console.say("You hold no cards just now.")


def _scores(sitting: "Sitting", _: str) -> None:
    sitting.console.say(*readout.score_sheet(sitting.now))


def _story(sitting: "Sitting", _: str) -> None:
    sitting.console.say(*map(readout.line, sitting.now.lines[-STORY_LINES:]))


def _rules(sitting: "Sitting", name: str) -> None:
    if name:
        _BY_WORD["use"].carry_out(sitting, name)
    else:
        sitting.console.say(*readout.rules(_terms(sitting), solo=sitting.now.solo))


def _hint(sitting: "Sitting", _: str) -> None:
    hand = sitting.now.hand
    if not (sitting.turn and hand):
        raise UsageError("Ask for a hint when it is your turn.")
    sitting.expect(lambda now: not now.my_turn)
    sitting.session.hint(lambda move: sitting.post(f"Hint: {move_words(move, hand)}."))


def _say(sitting: "Sitting", text: str) -> None:
    lines = sitting.now.lines
    sitting.session.say(text)
    sitting.expect(lambda now: now.lines != lines)


# The lobby


def _ready(sitting: "Sitting", _: str, ready: bool = True) -> None:
    sitting.session.set_ready(ready)
    sitting.expect(lambda now: any(player.mine and player.ready == ready for player in now.players))


def _unready(sitting: "Sitting", rest: str) -> None:
    _ready(sitting, rest, ready=False)


def _add_bots(sitting: "Sitting", typed: str) -> None:
    levels = bot_levels(typed or "1")
    seats = len(sitting.now.players) + len(levels)
    for level in levels:
        sitting.session.add_bot(level)
    sitting.expect(lambda now: len(now.players) >= seats)


def _remove(sitting: "Sitting", name: str) -> None:
    seat, players = _seat_named(sitting.now, name), sitting.now.players
    sitting.session.remove_seat(seat)
    sitting.expect(lambda now: len(now.players) < len(players))


def _use(sitting: "Sitting", name: str) -> None:
    if name:
        _set_terms(sitting, replace(_terms(sitting), rules=load_rules(name.strip("'\""), sitting.home.rules)))
    else:
        saved = [path.stem for path in saved_rules(sitting.home.rules)]
        sitting.console.say(f"Type use, then a file or one of: {', '.join([*PRESETS, *saved])}.")


def _set(sitting: "Sitting", text: str) -> None:
    if text:
        _set_terms(sitting, terms.changed(_terms(sitting), text))
    else:
        sitting.console.say(*terms.settings(_terms(sitting)))


def _set_terms(sitting: "Sitting", wanted: Terms) -> None:
    if wanted == sitting.now.terms:
        raise UsageError("That is how it is already.")
    sitting.session.set_terms(wanted)
    sitting.expect(lambda now: now.terms == wanted)


def _save(sitting: "Sitting", name: str) -> None:
    path = sitting.home.save_rules(_terms(sitting).rules, name)
    stem = path.stem
    sitting.console.say(f"Saved as {path}", f"To play by them again, type use {stem}, or add --rules {stem}.")


def _terms(sitting: "Sitting") -> Terms:
    assert sitting.now.terms
    return sitting.now.terms


def _seat_named(now: Snapshot, typed: str) -> int:
    keys = [name_key(player.name) for player in now.players]
    if name_key(typed) in keys:
        return keys.index(name_key(typed))
    starting = [seat for seat, key in enumerate(keys) if key.startswith(name_key(typed))]
    if typed.isdecimal() and 1 <= int(typed) <= len(keys):  # for a name that this keyboard cannot type
        starting = [int(typed) - 1]
    if len(starting) != 1:
        seats = listed((f"{number} {name}" for number, name in enumerate(now.names, 1)), "or")
        raise UsageError(f"Who is {quote(typed)}? Give a name or its number: {seats}.")
    return starting[0]


# Votes and settings


def _kick(sitting: "Sitting", name: str, kick: bool = True) -> None:
    seat = _seat_named(sitting.now, name)
    sitting.session.vote_kick(seat, kick)
    sitting.expect(lambda now: now.players[seat].my_kick_vote == kick)


def _unkick(sitting: "Sitting", name: str) -> None:
    _kick(sitting, name, kick=False)


def _pace(sitting: "Sitting", typed: str) -> None:
    seconds = pace_seconds(typed)
    sitting.session.set_pace(seconds)
    sitting.home.save_settings(pace=seconds)
    sitting.console.say(f"Your bots now pause for {counted(seconds, 'second')}.")


def _sort(sitting: "Sitting", typed: str) -> None:
    sitting.home.save_settings(sort=_one_of(typed.lower().removeprefix("by "), CHOICES["sort"]))
    sitting.console.say(f"Your cards are now read out by {sitting.home.settings.sort}.")


def _bell(sitting: "Sitting", typed: str) -> None:
    sitting.home.save_settings(bell=_one_of(typed.lower(), ("on", "off")) == "on")
    sitting.console.say(f"The bell is {typed.lower()}.")


def _one_of(typed: str, known: Collection[str]) -> str:
    if typed not in known:
        raise UsageError(f"{quote(typed)} is not {listed(known, 'or')}.")
    return typed


# Ending


def _quit(sitting: "Sitting", _: str) -> None:
    if not PLAYING.holds(sitting.now):
        sitting.end(sitting.session.close)
        return
    ways = [_BY_WORD[word] for word in ("later", "leave", "abandon")]

    def choose(answer: str) -> None:
        for number, way in enumerate(ways, 1):
            if answer.lower() in (str(number), way.name) or (
                number == 1 and answer.lower() in ("quit", "y", "yes")
            ):
                way.carry_out(sitting, "")
                return
        sitting.console.say("You stay at the table.")

    sitting.console.say(*(f"  {number}. {way.name}: {way.help}." for number, way in enumerate(ways, 1)))
    sitting.ask("How do you want to quit? Type one of these, or stay.", choose)


def _rematch(sitting: "Sitting", _: str) -> None:
    sitting.agreed = sitting.now.terms
    sitting.session.rematch()
    sitting.expect(lambda now: now.phase is not Phase.FINISHED)


ORDERS = (
    Order("ready", "agree to the rules", IN_LOBBY, _ready, ("yes", "y", "start", "agree")),
    Order("unready", "take that back", IN_LOBBY, _unready, ("no",)),
    Order("bot [LEVEL]", "add a bot: random, steady or sharp", HOSTING, _add_bots, ("bots",)),
    Order("remove NAME", "take a bot or a guest off the table", HOSTING, _remove),
    Order("use [RULES]", "play by a preset or a rules file; alone, list them", HOSTING, _use),
    Order("set [KEY VALUE]", "change one rule; alone, list them", HOSTING, _set),
    Order("hand", "your cards, and your choices", PLAYING, _hand, ("cards", "choices")),
    Order("hint", "what a bot would do", PLAYING, _hint, any_time=False),
    Order(
        "table", "who is here, and who is waited for", SEATED, _table, ("who", "players", "look", "status")
    ),
    Order("scores", "the points, hand by hand", STARTED, _scores, ("score",)),
    Order("story", "the latest moves and chat again", SEATED, _story, ("log",)),
    Order("rules [RULES]", "this table's rules in full", SEATED, _rules),
    Order("save NAME", "keep these rules as a file", SEATED, _save),
    Order("say TEXT", "chat", IN_COMPANY, _say, ("chat",)),
    Order("kick NAME", "vote to remove a player", VOTING, _kick, ("vote",)),
    Order("unkick NAME", "take that vote back", VOTING, _unkick, ("unvote",)),
    Order("pace SECONDS", "how long your bots pause", IN_COMPANY, _pace),
    Order("sort suit|rank", "the order of your cards", IN_COMPANY, _sort),
    Order("bell on|off", "ring when it is your turn", IN_COMPANY, _bell),
    Order("rematch", "play again with the same people", FINISHED, _rematch, ("again",)),
    Order("later", "stop now; eights resume brings you back", PLAYING, lambda s, _: s.end(s.session.close)),
    Order("leave", "leave this match for good", PLAYING, lambda s, _: s.end(s.session.leave)),
    Order(
        "abandon",
        "end a table that cannot go on as unfinished",
        PLAYING,
        lambda s, _: s.end(s.session.abandon),
    ),
    Order("quit", "stop; in a game, it asks how", ALWAYS, _quit, ("exit",)),
    Order("help", "this list", ALWAYS, _help, ("?",)),
)
_BY_WORD = {word: order for order in ORDERS for word in (order.name, *order.aliases)}
