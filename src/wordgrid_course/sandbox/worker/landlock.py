"""Linux's Landlock: the kernel refuses every file but those listed, to root as well."""

import ctypes
import os
import struct
from pathlib import Path

libc = ctypes.CDLL(None, use_errno=True)

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 0, 1 << 1, 1 << 2, 1 << 3
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_MOVE, _TRUNCATE = 1 << 13, 1 << 14
_FILE_RIGHTS = _READ_FILE | _WRITE_FILE | _TRUNCATE
_FOLDER_RIGHTS = _READ_DIR | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _MOVE
# How many kinds of file access each version of Landlock knows.
_KNOWN_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15}
_TCP = _SIGNALS_AND_SOCKETS = 0b11


def _call(number: int, *arguments: int | bytes | None) -> int:
    converted = [ctypes.c_long(a) if isinstance(a, int) else a for a in arguments]
    result: int = libc.syscall(ctypes.c_long(number), *converted)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


class Ruleset:
    """Built once, and entered by each worker. Raises OSError where the kernel has no Landlock."""

    def __init__(
        self, readable: list[Path], listable: list[Path], writable: list[Path], may_run: bool
    ) -> None:
        version = _call(_CREATE_RULESET, None, 0, 1)
        self._known = (1 << _KNOWN_RIGHTS.get(version, 16)) - 1
        network = _TCP if version >= 4 else 0
        scopes = _SIGNALS_AND_SOCKETS if version >= 6 else 0
        handled = struct.pack("QQQ", self._known, network, scopes)
        self._descriptor = _call(_CREATE_RULESET, handled, len(handled), 0)
        for path in readable:
            self._allow(path, _READ_FILE | _READ_DIR | (_EXECUTE if may_run else 0))
        for path in listable:
            self._allow(path, _READ_DIR)
        self._allow(Path(os.devnull), _FILE_RIGHTS)
        for path in writable:
            self._allow(path, _FILE_RIGHTS | _FOLDER_RIGHTS)

    def _allow(self, path: Path, rights: int) -> None:
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            return
        rights &= self._known if path.is_dir() else self._known & (_FILE_RIGHTS | _EXECUTE)
        _call(_ADD_RULE, self._descriptor, 1, struct.pack("=Qi", rights, descriptor), 0)
        os.close(descriptor)

    def enter(self) -> None:
        _call(_RESTRICT_SELF, self._descriptor, 0)
        os.close(self._descriptor)
