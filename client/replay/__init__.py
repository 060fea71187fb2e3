"""Stepping through a verified game, move by move."""
