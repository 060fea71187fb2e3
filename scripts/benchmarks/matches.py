"""Whole matches between real programs with `--auto`, and the pause that a leaver causes."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from eights.engine.rules_file import PRESETS
from scripts.benchmarks.figures import BEST_PEER_DEAL, Row, Target, in_mul
from scripts.benchmarks.local_table import NAMES
from scripts.benchmarks.screens import DELAY
from scripts.benchmarks.terminals import ENTER, PATIENCE, open_room, scratch_lan


class Seconds(NamedTuple):
    hand: float  # from the creation of the first log to the seal of the last, shared among the hands
    whole: float  # from launching the programs until all have ended


def rows(long: bool) -> Iterator[Row]:
    peer = Target("<", BEST_PEER_DEAL)
    yield in_mul("1 hand, 4 peers", lambda: _match(4).hand, 7, peer)
    yield in_mul("the same, from launching all four to the last exit", lambda: _match(4).whole, 3)
    yield in_mul("1 hand, 2 peers", lambda: _match(2).hand, 3)
    yield in_mul("1 hand, 10 peers", lambda: _match(10).hand, 1)
    yield in_mul(f"1 hand, 4 peers, {DELAY} ms delay", lambda: _match(4, delay=DELAY).hand, 3)
    yield in_mul("each of 20 hands, 4 peers", lambda: _match(4, 20).hand, 1, peer)
    if long:
        yield in_mul("each of 1,000 hands, 4 peers", lambda: _match(4, 1_000).hand, 1, peer)
    yield from map(_preset_row, PRESETS)
    yield in_mul("`leave` to the next turn, 4 peers", lambda: _rebuild(4), 3)
    yield in_mul("`leave` to the next turn, 10 peers", lambda: _rebuild(10), 1)


def _preset_row(preset: str) -> Row:
    return in_mul(f"each of 3 hands of {preset}, 4 peers", lambda: _match(4, 3, preset).hand, 1)


def _match(size: int, hands: int = 1, rules: str = "classic", delay: float = 0) -> Seconds:
    with scratch_lan(size, delay) as lan:
        logs = [lan.folder / f"{host.number}.eights" for host in lan.hosts]
        terms = ["--players", size, "--hands", hands, "--rules", rules]
        launched = time.time()
        programs = [
            host.start(
                *(["host", *terms] if host.number == 1 else ["join"]), "--auto", "--name", name, "--log", log
            )
            for host, name, log in zip(lan.hosts, NAMES, logs, strict=False)
        ]
        while not any(log.exists() for log in logs) and all(program.running for program in programs):
            time.sleep(0.002)
        started = time.time()
        for program in programs:
            if program.wait(PATIENCE + 5 * hands):
                raise RuntimeError(program.report())
        return Seconds((max(log.stat().st_mtime for log in logs) - started) / hands, time.time() - launched)


def _rebuild(size: int) -> float:
    """In line mode, the player whose turn it is leaves; the stock is rebuilt before the next may move."""
    with scratch_lan(size) as lan, open_room() as room:
        for host, name in zip(lan.hosts, NAMES, strict=False):
            command = ["host", "--players", size] if host.number == 1 else ["join"]
            room.eights(host, *command, "--name", name, "--plain", "--pace", 0)
        for guest in room.terminals[1:]:
            room.see(guest, "Type ready")
            guest.press("ready" + ENTER)
        room.until(lambda: any(terminal.wrote("Your move") for terminal in room.terminals))
        room.settle(0.3)
        leaver = next(terminal for terminal in room.terminals if "Your move" in terminal.text)
        others = [terminal for terminal in room.terminals if terminal is not leaver and terminal.text]
        left = leaver.press("leave" + ENTER)
        room.until(lambda: any(terminal.wrote("'s turn") for terminal in others))
        return time.time() - left
