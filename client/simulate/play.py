"""Playing the hands, in batches that any process can take."""

import json
import signal
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from random import Random
from typing import NamedTuple

from eights.client.bots import make_bot
from eights.engine.hand import Hand
from eights.engine.open_table import OpenTable
from eights.engine.pack import Pack
from eights.engine.record import Drew, Forgiven, Reshuffled, hand_json

WIN = 2520  # divisible by 1 to 10, so that shared wins are whole numbers and add up the same in any order
MAX_WORKERS = 61  # the most that Windows can wait for


class Experiment(NamedTuple):
    pack: Pack
    levels: tuple[str, ...]  # a bot for each seat
    games: int
    seed: int
    trace: bool = False

    @property
    def batch_size(self) -> int:
        """A fraction of a second's work. Each batch has its own seed, so this must not depend on the jobs."""
        return 4 if "sharp" in self.levels else 250


@dataclass
class Tally:
    """How often each value came up. Its size does not grow with the number of hands."""

    # By (who, value), where a win is WIN and a shared win is a part of that.
    seat_wins: Counter[tuple[int, int]] = field(default_factory=Counter)
    level_wins: Counter[tuple[str, int]] = field(default_factory=Counter)
    place_wins: Counter[tuple[int, int]] = field(default_factory=Counter)  # the dealer's place is 0
    points: Counter[tuple[int, int]] = field(default_factory=Counter)
    turns: Counter[int] = field(default_factory=Counter)
    counts: Counter[str] = field(default_factory=Counter)  # games, moves, reshuffled, and each kind of end

    def add(self, other: "Tally") -> None:
        for part in fields(self):
            getattr(self, part.name).update(getattr(other, part.name))

    def note(self, hand: Hand, scores: list[int], levels: tuple[str, ...]) -> None:
        winners = hand.winners(scores)
        share = WIN // len(winners)
        by_level: dict[str, int] = {}
        for seat in winners:
            self.seat_wins[seat, share] += 1
            self.place_wins[(seat - hand.dealer) % len(scores), share] += 1
            by_level[levels[seat]] = by_level.get(levels[seat], 0) + share
        for won in by_level.items():
            self.level_wins[won] += 1
        for scored in enumerate(scores):
            self.points[scored] += 1
        self.turns[hand.turns] += 1

        # A move is a play, a pass or one card drawn, as in a trace.
        kinds = list(map(type, hand.events))
        reshuffles = kinds.count(Reshuffled)
        moves = len(kinds) - reshuffles - kinds.count(Forgiven) - kinds.count(Drew)
        self.counts["moves"] += moves + sum([event.count for event in hand.events if type(event) is Drew])
        self.counts["reshuffled"] += reshuffles > 0
        self.counts[str(hand.end)] += 1
        self.counts["games"] += 1


class Batch(NamedTuple):
    tally: Tally
    trace: str  # a line of JSON for each hand, if that was asked for


def play_batch(experiment: Experiment, first: int) -> Batch:
    pack, levels = experiment.pack, experiment.levels
    rng = Random(f"{experiment.seed}/{first}")
    choosers = [make_bot(level, rng).choose for level in levels]
    tally, lines = Tally(), []
    for game in range(first, min(first + experiment.batch_size, experiment.games)):
        hand = Hand(pack, dealer=game % pack.seats)
        table = OpenTable.deal(hand, rng)
        while not hand.end:
            table.apply(choosers[hand.turn](table.view()))
        scores = table.scores()
        tally.note(hand, scores, levels)
        if experiment.trace:
            lines.append(json.dumps(hand_json(hand, table.received, scores)) + "\n")
    return Batch(tally, "".join(lines))


def batches(experiment: Experiment, jobs: int) -> Iterator[Batch]:
    """Every batch, in order."""
    starts = range(0, experiment.games, experiment.batch_size)
    workers = min(jobs, len(starts), MAX_WORKERS)
    if workers == 1:
        yield from (play_batch(experiment, first) for first in starts)
        return

    from concurrent.futures import Future, ProcessPoolExecutor  # slow to import

    # Ctrl-C is for this process to handle. `map` is no use here: it would queue every batch at once.
    pool = ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    ahead: deque[Future[Batch]] = deque()
    try:
        for first in starts:
            ahead.append(pool.submit(play_batch, experiment, first))
            if len(ahead) > 3 * workers:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
