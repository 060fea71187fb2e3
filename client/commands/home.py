"""`eights` with no command: the home screen, or its plain menu."""

import argparse

from eights.client.commands.common import full_screen, open_home


def run(args: argparse.Namespace) -> int:
    if not full_screen(args):
        from eights.client.commands.menu import run_menu

        return run_menu(args)
    from eights.client.screens.run import run_home

    return run_home(open_home(args), name=args.name, interface=args.interface, port=args.port)
