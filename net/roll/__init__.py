"""The roll call: one leaderless Paxos decision on who is still in, and where the log stands."""
