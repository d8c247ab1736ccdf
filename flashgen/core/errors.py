"""The exception that is reported to the user without a traceback."""


class FlashgenError(Exception):
    """Wrong usage, or a failed read or write. The message names the cause and the remedy."""
