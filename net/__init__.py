"""Cards under encryption, the table protocol, and the network and disk at its edge."""
