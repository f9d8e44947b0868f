"""Temporary files, for code that takes a file's name."""

import contextlib
import os
import tempfile


def write_temporary(text: str) -> str:
    handle, name = tempfile.mkstemp(prefix="words-", suffix=".txt")
    with os.fdopen(handle, "w", encoding="utf-8", newline="") as file:
        file.write(text)
    return name


def remove_temporary(name: str) -> None:
    # Windows refuses while a student's code still has the file open.
    with contextlib.suppress(OSError):
        os.remove(name)
