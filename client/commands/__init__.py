"""One module for each command, with `run(args) -> int`. The arguments are in client/arguments.py."""
