"""Where the kernel cannot confine a worker, Python's audit hooks do what they can.

This stops accidents and casual attempts. It does not stop code that sets out to get round it.
"""

import os
import sys
from pathlib import Path
from typing import Any

_REFUSED = (
    "socket.",
    "subprocess.",
    "os.system",
    "os.exec",
    "os.fork",
    "os.spawn",
    "os.posix_spawn",
    "os.startfile",
    "os.kill",
    "os.link",
    "os.symlink",
    "sqlite3.connect",
    "resource.",
    "_winapi.CreateProcess",
    "winreg.",
    "webbrowser.",
)
# For each event, how many of its first arguments are paths that it changes.
_CHANGES = {
    "os.remove": 1,
    "os.rmdir": 1,
    "os.mkdir": 1,
    "os.chmod": 1,
    "os.chown": 1,
    "os.utime": 1,
    "os.truncate": 1,
    "os.rename": 2,
    "shutil.rmtree": 1,
}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND


def _normal(path: Any) -> str:
    return os.path.join(os.path.normcase(os.path.realpath(os.fsdecode(path))), "")


def install(readable: list[Path], listable: list[Path], scratch: Path) -> None:
    writable = (_normal(scratch), _normal(os.devnull))
    may_read = (*writable, *map(_normal, readable))
    may_list = (*may_read, *map(_normal, listable))

    def require(path: Any, allowed: tuple[str, ...]) -> None:
        if not isinstance(path, int) and not _normal(path or ".").startswith(allowed):
            raise PermissionError(13, "Permission denied", path)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            require(arguments[0], writable if arguments[2] & _WRITING else may_read)
        elif event in ("os.listdir", "os.scandir"):
            require(arguments[0], may_list)
        elif event in _CHANGES:
            for path in arguments[: _CHANGES[event]]:
                require(path, writable)
        elif event.startswith(_REFUSED):
            raise PermissionError(1, "Operation not permitted")

    sys.addaudithook(audit)
