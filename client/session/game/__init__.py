"""One game within a sitting: its peer and files, the moves that need nobody, and what is told of it."""
