"""From a first knock to a signed charter. No I/O: the time and a way to send are passed in."""
