"""One sitting at one table, run on its own thread behind snapshots and commands."""
