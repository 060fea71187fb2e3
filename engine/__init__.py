"""The rules of the game: pure and deterministic, with no key, socket, clock or screen."""
