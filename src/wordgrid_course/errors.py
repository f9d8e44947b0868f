"""What commands report without a traceback: the user's mistakes, and the machine's accidents."""

import contextlib
import errno
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator

_AGAIN = "then run the command again."
_FULL = "Free some space on that disk"
_IN_USE = "Close it in Excel, or in whichever program has it open"
_READ_ONLY = "Make it and its folder readable and writable by you"
_FILE_REMEDIES = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EFBIG: "Raise the limit on the size of your files",
    errno.EBUSY: _IN_USE,
    errno.EACCES: _READ_ONLY,
    errno.EPERM: _READ_ONLY,
    errno.EROFS: "Copy the course to a disk that you can write to",
}
_ROOM_MB = 20
_SHARING_VIOLATION = 32  # Windows's code, which Python reports as a mere EACCES
_DAMAGED = (
    "is damaged. Put back a copy of gradebook.db; or move it away, which loses manual marks and "
    "comments, and run `wordgrid build`, `wordgrid collect` and `wordgrid grade`."
)
_GRADEBOOK_FAULTS = {
    sqlite3.SQLITE_FULL: f"cannot be written, because its disk is full. {_FULL}, {_AGAIN}",
    sqlite3.SQLITE_IOERR: f"is on a disk that is full or failing. Check that disk, {_AGAIN}",
    sqlite3.SQLITE_READONLY: f"is read-only. {_READ_ONLY}, {_AGAIN}",
    sqlite3.SQLITE_CANTOPEN: f"cannot be opened. {_READ_ONLY}, {_AGAIN}",
    sqlite3.SQLITE_BUSY: f"is locked by another program. Close that program, {_AGAIN}",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


class UserError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""


def require_temporary_room() -> None:
    """Call it before marking and before trusting a mark: code that cannot write looks wrong."""
    folder = tempfile.gettempdir()
    disk = shutil.disk_usage(folder)
    if disk.total and disk.free < _ROOM_MB * 2**20:  # some file systems report no sizes
        raise UserError(
            f"The temporary folder {folder} is full: marking needs {_ROOM_MB} MB there. "
            f"Free some space, or set TMPDIR to another folder, {_AGAIN}"
        )


def accident(error: BaseException | None) -> str | None:
    """The cause and the remedy, if a disk or the gradebook's file is behind this error."""
    if isinstance(error, sqlite3.Error):
        fault = _GRADEBOOK_FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        return fault and f"The gradebook {fault}"
    if isinstance(error, OSError):
        cause = f"{error.strerror or error}" + (f": {error.filename}" if error.filename else "")
        is_in_use = getattr(error, "winerror", None) == _SHARING_VIOLATION
        remedy = _IN_USE if is_in_use else _FILE_REMEDIES.get(error.errno or 0)
        if remedy == _FULL and not error.filename:
            remedy = "Free some space on the disk of the course, or of the temporary folder"
        return f"{cause}. {remedy}, {_AGAIN}" if remedy else cause
    # SQLAlchemy wraps SQLite's errors.
    return accident(error.__cause__) if error else None


@contextlib.contextmanager
def accidents_explained() -> Iterator[None]:
    try:
        yield
    except (UserError, BrokenPipeError):
        raise
    except Exception as error:
        if message := accident(error):
            raise UserError(message) from error
        raise
