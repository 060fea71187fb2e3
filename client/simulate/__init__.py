"""Trying rules out: bots play many hands with an open deck."""
