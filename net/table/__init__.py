"""The log and the table protocol. Time, randomness, storage and sending are all passed in."""
