"""From log files to a verdict: as plain words, JSON or a web page."""
