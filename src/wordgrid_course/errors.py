"""The error that commands report without a traceback."""


class UserError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""
