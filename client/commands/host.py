"""`eights host`: open a table on this network."""

import argparse

from eights.client.commands.seating import Seating
from eights.client.session import open as sessions


def run(args: argparse.Namespace) -> int:
    return play(Seating(args))


def play(seating: Seating) -> int:
    args, terms = seating.args, seating.terms()
    if saved := seating.unfinished():
        return seating.resume(saved)
    options = seating.options(seating.name_on_lan())
    return seating.sit(sessions.host(options, terms, args.bots or (), args.players))
