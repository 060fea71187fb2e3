"""What a peer keeps on disk: the public log, and the private saved table."""
