"""The table: how it is drawn, and how a move is put together."""
