"""`eights completion`: a script for the shell, made from the parser itself."""

import argparse

import shtab

from eights.client.arguments import build_parser


def run(args: argparse.Namespace) -> int:
    parser = build_parser(mark_file=lambda action: setattr(action, "complete", shtab.FILE))
    print(shtab.complete(parser, args.shell))
    return 0
