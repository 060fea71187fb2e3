"""The local network: finding tables, and carrying packets between peers."""
