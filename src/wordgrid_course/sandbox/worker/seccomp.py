"""Linux's seccomp: every system call fails, apart from a list of harmless ones.

That rules out connections, signals, new processes, links, and changes to limits or to files' modes.
"""

import ctypes
import errno
import os
import platform
import struct
import sys
from typing import Literal

from . import syscalls
from .landlock import libc

# For each processor: its column in the tables of numbers, and the kernel's name for it.
_PROCESSORS = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_LOAD, _AND, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x54, 0x15, 0x06
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000
_REFUSE = _FAIL | errno.EPERM
_ALL_BITS = 0xFFFFFFFF
_CLONE_THREAD = 0x10000
# Duplicating a descriptor, reading or setting its flags, and the locks that SQLite takes.
_FCNTL_COMMANDS = (0, 1, 2, 3, 4, 5, 6, 1030)
# Asking whether it is a terminal, and setting whether it blocks or is inherited.
_IOCTL_COMMANDS = (0x5401, 0x5413, 0x5421, 0x5450, 0x5451)
_LOCAL, _NETLINK, _STREAM, _KIND_OF_SOCKET = 1, 16, 1, 0xF
_SET_SECCOMP, _FILTER_MODE = 22, 2

Role = Literal["worker", "python kernel", "other kernel"]
Instructions = list[tuple[int, int, int, int]]


def _load_argument(index: int, high_half: bool = False) -> Instructions:
    return [(_LOAD, 0, 0, 16 + 8 * index + 4 * high_half)]


def _verdict(action: int) -> Instructions:
    return [(_RETURN, 0, 0, action)]


def _if_equal(value: int, then: Instructions) -> Instructions:
    return [(_JUMP_IF_EQUAL, 0, len(then), value), *then]


def _allow_if(index: int, values: tuple[int, ...], mask: int = _ALL_BITS) -> Instructions:
    tests = [line for value in values for line in _if_equal(value, _verdict(_ALLOW))]
    return [*_load_argument(index), (_AND, 0, 0, mask), *tests, *_verdict(_REFUSE)]


def _checks() -> dict[str, Instructions]:
    # Before Linux 6.2, Landlock lets a file be truncated by opening it for reading.
    writing = (os.O_WRONLY, os.O_RDWR)
    modes = (os.O_RDONLY, *writing, *(mode | os.O_TRUNC for mode in writing))
    only_asks = [*_load_argument(2, high_half=True), *_if_equal(0, _allow_if(2, (0,)))]
    # A datagram could be sent to any local server without connecting.
    is_stream = _allow_if(1, (_STREAM,), _KIND_OF_SOCKET)
    # ZeroMQ asks for the machine's addresses, and aborts on any other refusal.
    no_addresses = _if_equal(_NETLINK, _verdict(_FAIL | errno.EOPNOTSUPP))
    local_stream = [*_load_argument(0), *no_addresses, *_if_equal(_LOCAL, is_stream)]
    local_stream += _verdict(_REFUSE)
    return {
        "socket": local_stream,
        "socketpair": local_stream,
        "open": _allow_if(1, modes, os.O_ACCMODE | os.O_TRUNC),
        "openat": _allow_if(2, modes, os.O_ACCMODE | os.O_TRUNC),
        "clone": _allow_if(0, (_CLONE_THREAD,), _CLONE_THREAD),
        # Its flags cannot be inspected. This answer makes the C library fall back on clone.
        "clone3": _verdict(_FAIL | errno.ENOSYS),
        "fcntl": _allow_if(1, _FCNTL_COMMANDS),
        "ioctl": _allow_if(1, _IOCTL_COMMANDS),
        "prlimit64": [*only_asks, *_verdict(_REFUSE)],
    }


def _rules(role: Role) -> dict[tuple[int, int | None], Instructions]:
    """By the system call's numbers."""
    checked, allowed, ignored = syscalls.CHECKED, syscalls.HARMLESS, {}
    if role != "worker":
        checked = checked | syscalls.CHECKED_FOR_A_KERNEL
        allowed, ignored = allowed | syscalls.FOR_A_KERNEL, syscalls.IGNORED_FOR_A_KERNEL
    if role == "other kernel":
        allowed = allowed | syscalls.FOR_PROGRAMS
    checks = _checks()
    rules = {numbers: checks[name] for name, numbers in checked.items()}
    rules |= dict.fromkeys(allowed.values(), _verdict(_ALLOW))
    return rules | dict.fromkeys(ignored.values(), _verdict(_FAIL | 0))


class Filter:
    """Built once, and entered by each worker. Raises OSError on an unknown processor."""

    def __init__(self, role: Role) -> None:
        if platform.machine() not in _PROCESSORS or sys.maxsize < 2**32:
            raise OSError(errno.ENOSYS, "no table of system calls for this processor")
        column, architecture = _PROCESSORS[platform.machine()]
        program = [(_LOAD, 0, 0, 4), (_JUMP_IF_EQUAL, 1, 0, architecture), *_verdict(_REFUSE)]
        program.append((_LOAD, 0, 0, 0))
        for numbers, rule in _rules(role).items():
            if (number := numbers[column]) is not None:
                program += _if_equal(number, rule)
        program += _verdict(_REFUSE)
        self._code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *i) for i in program))
        self._header = struct.pack("HP", len(program), ctypes.addressof(self._code))

    def enter(self) -> None:
        if libc.prctl(_SET_SECCOMP, ctypes.c_ulong(_FILTER_MODE), self._header, 0, 0):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
