"""Small word files for trying out `findAllWords`."""

import atexit
import contextlib
import os
import tempfile

from .validation import describe


def write_temporary(text: str) -> str:
    handle, name = tempfile.mkstemp(prefix="words-", suffix=".txt")
    with os.fdopen(handle, "w", encoding="utf-8", newline="") as file:
        file.write(text)
    return name


def remove_temporary(name: str) -> None:
    # Windows refuses while a student's code still has the file open.
    with contextlib.suppress(OSError):
        os.remove(name)


def wordFile(text: str) -> str:
    """Saves the text in a temporary file and returns that file's name."""
    if not isinstance(text, str):
        raise TypeError(
            f'wordFile needs the text of the file, like "tea\\npot\\n", not {describe(text)}.'
        )
    name = write_temporary(text)
    atexit.register(remove_temporary, name)
    return name
