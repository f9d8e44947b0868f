"""Lets one command at a time write to a course."""

import contextlib
import functools
from collections.abc import Iterator

from filelock import FileLock, Timeout

from ..errors import UserError
from ..files import write_atomically
from .course import Course

# One object for each course: it counts, so the thread that holds it may take it again.
_lock_at = functools.cache(FileLock)


@contextlib.contextmanager
def locked(course: Course, being: str) -> Iterator[None]:
    """`being` is a word such as "graded". The system frees the lock if its holder is killed."""
    course.state.mkdir(exist_ok=True)
    # Windows lets nobody else read a locked file, so the word has a file of its own.
    lock, note = _lock_at(course.state.resolve() / "course.lock"), course.state / "course.lock.txt"
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        being = note.read_text("utf-8") if note.exists() else ""
        raise UserError(
            f"This course is being {being or 'changed'} already. "
            "Wait for that run to end, or stop it."
        ) from None
    with held:
        if lock.lock_counter == 1:
            write_atomically(note, being)
        yield
