"""For long runs: let the peers of one process share the results of pure functions.

Each signature and proof is still checked by the production code, but once in all, not once by each peer.
"""

from functools import cache, lru_cache

from eights.net.cards.batch import all_hold
from eights.net.table import chain, ledger
from eights.net.table.messages import BODIES, FRAMES


def _once(check):
    @cache
    def equations():
        return [] if all_hold([check]) else check()

    return equations


def install():
    read, readings = chain.read, {}

    def read_once(state, author, payload):
        key = state.head, author, payload
        if key not in readings:
            if len(readings) > 4096:
                readings.clear()
            reading = read(state, author, payload)
            readings[key] = reading._replace(checks=[(code, _once(check)) for code, check in reading.checks])
        return readings[key]

    chain.read = read_once
    ledger.signed_by = lru_cache(4096)(ledger.signed_by)
    for family in BODIES, FRAMES:
        family.decode = lru_cache(4096)(family.decode)
