"""A member's own part in a roll: when to call one, and what to sign next.

What it has signed so far is read from the box, so a restart loses nothing.
"""

from collections import defaultdict
from collections.abc import Iterable

from eights.net.steps.state import Stage
from eights.net.table.clocks import Clocks
from eights.net.table.ledger import Ledger
from eights.net.table.messages import ABSENT, GOODBYE, KICKED, Commit, Here, Lock, Pick, Vote

ROUND_SECONDS = 4.0  # and one more for each round so far, up to MAX_ROUND_SECONDS
MAX_ROUND_SECONDS = 15.0


class Voter:
    def __init__(self, me: int, ledger: Ledger, clocks: Clocks) -> None:
        self.kick: set[int] = set()
        self.leaving = False
        self._me = me
        self._ledger = ledger
        self._clocks = clocks

    def recall(self) -> None:
        """After a restart: go on leaving, if I had said so."""
        if here := self._ledger.box.latest(self._me, Here):
            self.leaving |= (self._me, GOODBYE) in here.body.drop

    def calls_roll(self) -> bool:
        """Another's vote, or proof of cheating, needs no call: the ledger freezes by itself."""
        state, clocks = self._ledger.state, self._clocks
        grace = state.charter.grace
        if state.stage is Stage.OVER or self.leaving:
            return True
        if any(clocks.silent[peer] >= grace for peer in state.members):
            return True
        # These may come to nothing, and so must not stop the game more than once for each grace.
        if clocks.since_call >= grace and (
            clocks.late(state, self._ledger.owing())
            or (state.between_hands and self._returning())
            or any(len(voters) >= state.quorum for voters in self.kick_votes().values())
        ):
            clocks.since_call = 0.0
            return True
        return False

    def kick_votes(self) -> dict[int, list[int]]:
        """The voters, by target."""
        members = self._ledger.state.members
        ballots: dict[int, Iterable[int]] = {ping.author: ping.kick for ping in self._clocks.live_pings()}
        ballots[self._me] = self.kick
        votes = defaultdict(list)
        for voter in members:
            for target in set(ballots.get(voter, ())).intersection(members):
                votes[target].append(voter)
        return votes

    def wait(self, elapsed: float) -> None:
        box, clocks, round = self._ledger.box, self._clocks, self._round()
        heres, picked = box.heres.get(round, {}), box.signed_by(self._me, Pick, round)
        clocks.since_pick = clocks.since_pick + elapsed if box.has_pick(round) else 0.0
        for peer in box.members:
            if peer in heres:
                clocks.unanswered.pop(peer, None)
            elif len(heres) >= box.quorum and not picked:
                clocks.unanswered[peer] += elapsed

    def next_vote(self) -> Vote | None:
        box, round = self._ledger.box, self._round()
        current = max(box.reached, 0)
        if round < current:
            return self._here(current)
        if not box.signed_by(self._me, Pick, round) and (pick := self._pick(round)):
            return pick
        if not box.signed_by(self._me, Commit, round) and (commit := self._commit(round)):
            return commit
        # Anyone's PICK starts this clock: cheats can keep me from a majority of HEREs that others have.
        if self._clocks.since_pick >= min(ROUND_SECONDS + round, MAX_ROUND_SECONDS):
            return self._here(round + 1)
        return None

    def _round(self) -> int:
        here = self._ledger.box.latest(self._me, Here)
        return here.body.round if here else -1

    def _here(self, round: int) -> Here:
        ledger, state = self._ledger, self._ledger.state
        self._clocks.since_pick = 0.0
        commit = ledger.box.latest(self._me, Commit)
        lock = Lock(commit.body.round, commit.id) if commit else None
        drop = dict.fromkeys(self._clocks.late(state, ledger.owing(), nearly=True), ABSENT)
        drop |= dict.fromkeys(self.kick.intersection(state.members), KICKED)
        if self.leaving:
            drop[self._me] = GOODBYE
        wishes = tuple(sorted(drop.items())), tuple(self._returning())
        return Here(state.table, self._me, ledger.chain.epoch, round, state.step, state.head, lock, *wishes)

    def _returning(self) -> list[int]:
        state = self._ledger.state
        welcome = state.welcome - self.kick
        pings = (ping for ping in self._clocks.live_pings() if ping.author in welcome)
        return sorted(ping.author for ping in pings if ping.returning and ping.position.rolls == state.rolls)

    def _pick(self, round: int) -> Pick | None:
        box = self._ledger.box
        heres, charges = box.case(round)
        answers = {here.body.author: here.body for here in heres}
        if len(heres) < box.quorum or not all(self._accounted_for(peer, answers) for peer in box.members):
            return None
        cited = tuple(here.id for here in heres), tuple(charge.id for charge in charges)
        value = box.value(heres, charges)
        return Pick(self._ledger.state.table, self._me, box.chain.epoch, round, value, *cited)

    def _accounted_for(self, peer: int, answers: dict[int, Here]) -> bool:
        box, clocks = self._ledger.box, self._clocks
        return (
            peer in box.heres[self._round()]
            or peer in box.cheats
            or sum(peer in dict(here.drop) for here in answers.values()) >= box.quorum
            or max(clocks.silent[peer], clocks.unanswered[peer]) >= self._ledger.state.charter.grace
        )

    def _commit(self, round: int) -> Commit | None:
        box = self._ledger.box
        for (picked_in, value), picks in box.picks.items():
            if picked_in == round and len(picks) >= box.quorum:
                cited = tuple(pick.id for _, pick in sorted(picks.items()))[: box.quorum]
                return Commit(self._ledger.state.table, self._me, box.chain.epoch, round, value, cited)
        return None
