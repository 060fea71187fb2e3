"""The charter: all that the peers agree on before the first step, signed by each of them."""

import json
import unicodedata
from collections.abc import Iterable
from typing import Annotated, NamedTuple

from eights.engine.errors import EightsError
from eights.engine.pack import MAX_SEATS, Pack
from eights.engine.rules import Rules, rules_from_data
from eights.net.codec import Hash, Malformed, digest, encode
from eights.net.constants import MAX_NAME, PROTOCOL_VERSION
from eights.net.identity import is_sound, signed_by

MAX_RULES = 16_384  # characters of JSON
MAX_HANDS = 100_000
MAX_SECONDS = 86_400

PeerIndex = Annotated[int, range(MAX_SEATS)]
Name = Annotated[str, range(1, MAX_NAME + 1)]
Signature = Annotated[bytes, range(64, 65)]


class Member(NamedTuple):
    """One running program."""

    key: Hash  # Ed25519
    link: Hash  # CURVE
    nonce: Hash  # fresh, so that no two tables share an id
    host: Annotated[str, range(64)]  # where it was last seen; empty in a solo game
    port: Annotated[int, range(65536)]


class Seat(NamedTuple):
    name: Name
    peer: PeerIndex
    bot: Annotated[str, range(16)]  # the level; empty for the peer's own player


class Charter(NamedTuple):
    version: int
    rules: Annotated[str, range(MAX_RULES + 1)]  # see `rules_text`
    hands: Annotated[int, range(MAX_HANDS + 1)]  # 0: play to the target score
    grace: Annotated[int, range(1, MAX_SECONDS + 1)]
    timer: Annotated[int, range(MAX_SECONDS + 1)]  # seconds for a move; 0: no limit
    roster: Annotated[tuple[Member, ...], range(1, MAX_SEATS + 1)]
    seats: Annotated[tuple[Seat, ...], range(2, MAX_SEATS + 1)]

    @property
    def table(self) -> bytes:
        """The table's id, which is also the log's first head and what each peer signs."""
        return digest("charter", encode(self))

    def seats_of(self, peer: int) -> list[int]:
        return [index for index, seat in enumerate(self.seats) if seat.peer == peer]

    def player_of(self, peer: int) -> int:
        """The one seat of this peer that is not a bot's."""
        return next(index for index in self.seats_of(peer) if not self.seats[index].bot)

    def name_of(self, peer: int) -> str:
        return self.seats[self.player_of(peer)].name

    def pack(self) -> Pack:
        """Check what the schema cannot, and return the pack that this table plays with."""
        if self.version != PROTOCOL_VERSION:
            raise Malformed(f"the charter is for protocol version {self.version}, not {PROTOCOL_VERSION}")
        if not all(is_sound(member.key) for member in self.roster):
            raise Malformed("the charter has a key under which anyone could sign")
        if not (
            _distinct(member.key for member in self.roster)
            and _distinct(member.link for member in self.roster)
            and _distinct(name_key(seat.name) for seat in self.seats)
        ):
            raise Malformed("the charter has one key or one name twice")
        peers = list(range(len(self.roster)))
        players = sorted(seat.peer for seat in self.seats if not seat.bot)
        if players != peers or any(seat.peer not in peers for seat in self.seats):
            raise Malformed("the charter does not give each peer one player, and each seat a peer")
        return _pack(self.rules, len(self.seats))


class SignedCharter(NamedTuple):
    charter: Charter
    signatures: tuple[Signature, ...]  # of `charter.table`, in roster order

    def verify(self) -> Pack:
        roster, table = self.charter.roster, self.charter.table
        if len(self.signatures) != len(roster) or not all(
            signed_by(member.key, table, signature)
            for member, signature in zip(roster, self.signatures, strict=True)
        ):
            raise Malformed("the charter is not signed by all of its players")
        return self.charter.pack()


def name_key(name: str) -> str:
    """Two names with one key are too alike to share a table."""
    return unicodedata.normalize("NFKC", name).casefold().strip()


def rules_text(rules: Rules) -> str:
    return json.dumps(rules.to_data(), sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def read_rules(text: str) -> Rules:
    """The inverse of `rules_text`, for text that came from someone else."""
    try:
        rules = rules_from_data(json.loads(text))
    except (ValueError, RecursionError, EightsError) as error:
        raise Malformed(f"the table's rules cannot be used: {error}") from error
    if rules_text(rules) != text:
        raise Malformed("the table's rules are not written out in full")
    return rules


def _pack(text: str, seats: int) -> Pack:
    try:
        return Pack(read_rules(text), seats)
    except EightsError as error:
        raise Malformed(f"the table's rules cannot be used: {error}") from error


def _distinct(values: Iterable[object]) -> bool:
    listed = list(values)
    return len(set(listed)) == len(listed)
