"""The root of every error that is meant for a person."""


class EightsError(Exception):
    """Something that the user can mend. The message gives the cause and the remedy."""

    exit_code = 1


class UsageError(EightsError):
    """What was typed, or a file that was named, cannot be used."""

    exit_code = 2
