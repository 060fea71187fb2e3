"""The sections of scripts/bench.py, and the means by which they watch eights from outside."""
