"""The errors that a file can cause, and the formatting of the values that they quote."""

from ctrwh.core.errors import CtrwhError

MAX_QUOTED_LENGTH = 60


class InvalidFileError(CtrwhError):
    """A file that cannot be loaded as it is. Other files of the same batch may be valid."""


class TruncatedFileError(InvalidFileError):
    """A file that ends early, as one does while it is still being copied or downloaded."""


def format_value(value: object) -> str:
    """Quote a value from a file, shortened for a message."""
    text = str(value)
    return repr(text if len(text) <= MAX_QUOTED_LENGTH else f"{text[: MAX_QUOTED_LENGTH - 3]}...")


def get_first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
