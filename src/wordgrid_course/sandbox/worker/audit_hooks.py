"""Python's audit hooks refuse what Landlock and seccomp would, for systems that lack those.

This file imports nothing of ours, since a kernel in another environment runs a copy of it.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import os
import sys
import warnings
from collections.abc import Callable, Iterable
from typing import Any

REFUSALS = ("the network", "another program", "a file outside its folder", "a way round Python")

_NETWORK = (
    *("socket.connect", "socket.bind", "socket.send", "socket.getaddrinfo", "socket.gethostby"),
    *("socket.getnameinfo", "socket.sethostname"),
)
_PROGRAMS = (
    *("subprocess.", "os.system", "os.exec", "os.fork", "os.spawn", "os.posix_spawn"),
    *("os.startfile", "os.kill", "webbrowser.", "_winapi.CreateProcess"),
)
# Ways round the hook itself: C's functions, SQL that opens files, and the hook's own objects.
_ESCAPES = (
    *("ctypes.", "gc.get_", "sqlite3.", "cpython.PyInterpreterState_New", "os.link", "os.symlink"),
    *("os.setxattr", "os.removexattr", "resource.", "syslog.", "_winapi.", "winreg."),
)
# Their first arguments are paths that they change.
_CHANGES = (
    *("os.remove", "os.rmdir", "os.mkdir", "os.chmod", "os.chown", "os.chflags", "os.utime"),
    *("os.truncate", "os.rename"),
)
# Compiled modules that reach files, programs or C without an audit event, by how their names start.
_UNAUDITED_MODULES = (
    *("_ctypes", "_cffi_backend", "_posixsubprocess", "_posixshmem", "_tkinter", "readline"),
    *("_dbm", "_gdbm", "_test", "_xx", "_interp", "_remote_debugging", "_curses", "_zmq"),
)
# Functions of the same kind, in modules that have to stay.
_UNAUDITED_FUNCTIONS = {
    "_imp": ("create_builtin",),
    "_posixsubprocess": ("fork_exec",),
    "os": ("mkfifo", "mknod", "chroot", "pidfd_open"),
    "readline": ("read_history_file", "write_history_file", "append_history_file"),
}
_FULL_PATH = getattr(sys.modules.get("nt"), "_getfullpathname", None)


def install(
    readable: Iterable[Any],
    listable: Iterable[Any],
    writable: Iterable[Any],
    is_only_guard: bool = True,
    note_refusal: Callable[[str], object] = len,
) -> None:
    """Where it `is_only_guard`, the ways round it are closed too, at some cost to libraries."""
    if is_only_guard:
        _remove_unaudited()
    may_write = _prefixes([*writable, os.devnull])
    may_read, may_list = _prefixes(readable), _prefixes(listable)

    # Students' code can rebind any global or builtin, so the hook uses only its own parameters.
    def audit(
        event: str,
        arguments: tuple[Any, ...],
        paths: Any = (may_write, may_read, may_list),
        events: Any = (_NETWORK, _PROGRAMS, _CHANGES, _ESCAPES if is_only_guard else ()),
        unaudited: Any = _UNAUDITED_MODULES if is_only_guard else None,
        reasons: Any = REFUSALS,
        writing: int = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND,
        allows: Any = _allows,
        note: Any = note_refusal,
        type: Any = type,
        str: Any = str,
        errors: Any = (PermissionError, ImportError),
    ) -> None:
        scratch, libraries, listable = paths
        network, programs, changes, escapes = events
        the_network, a_program, a_file, an_escape = reasons
        refused = None
        if event == "open":
            path, mode, flags = arguments
            allowed = scratch if flags & writing else scratch + libraries
            refused = None if allows(path, allowed, scratch if mode is None else ()) else a_file
        elif event in ("os.listdir", "os.scandir"):
            refused = None if allows(arguments[0], scratch + libraries + listable) else a_file
        elif event in changes:
            for path in arguments[: 2 if event == "os.rename" else 1]:
                refused = refused if allows(path, scratch, scratch) else a_file
        elif event == "import" and unaudited and arguments[1] is not None:  # a compiled module
            name, path = arguments[:2]
            is_named = type(name) is str and not name.rpartition(".")[2].startswith(unaudited)
            if not (is_named and allows(path, libraries)):
                raise errors[1]("This compiled module cannot be loaded while work is graded")
        elif event.startswith(network) or (event == "socket.__new__" and arguments[1] != 1):
            refused = the_network  # 1 is for the pair of local sockets that asyncio makes
        elif event.startswith(programs):
            refused = a_program
        elif event.startswith(escapes) or (
            event == "object.__setattr__" and arguments[0] is allows
        ):
            refused = an_escape
        if refused:
            note(refused)
            raise errors[0](13, "While it is graded, code cannot use " + refused)

    sys.addaudithook(audit)


def _prefixes(paths: Iterable[Any]) -> tuple[str, ...]:
    forms = (form(path) for path in paths for form in (os.path.abspath, os.path.realpath))
    return tuple({os.path.join(os.path.normcase(form), "") for form in forms})


def _allows(
    path: Any,
    allowed: tuple[str, ...],
    openable_folders: tuple[str, ...] = (),
    calls: Any = (os.getcwd, os.readlink, os.stat, type, issubclass),
    full_path: Any = _FULL_PATH,
    kinds: Any = (int, str, bytes, OSError),
) -> bool:
    """Follows links itself, since `os.path` can be changed.

    `openable_folders` is given where the path may be relative to an open folder, which the event
    does not tell. Then no other folder may be opened, and the path may not lead upwards.
    """
    (getcwd, readlink, stat, type, issubclass), (int, str, bytes, OSError) = calls, kinds
    if type(path) is int:
        return True
    path = path.decode("utf-8", "surrogateescape") if type(path) is bytes else path
    path = "." if path is None else path
    if not issubclass(type(path), str):  # it could read differently the second time
        return False
    path = str.__str__(path)  # a subclass's methods could lie
    if full_path:  # Windows, where no link can be made
        return bool((full_path(path).lower() + "\\").startswith(allowed))
    is_relative = not path.startswith("/")
    if openable_folders and is_relative and ".." in path.split("/"):
        return False
    waiting, real, links = (getcwd() + "/" + path if is_relative else path).split("/"), "", 0
    while waiting and links < 40:
        name = waiting.pop(0)
        if name == "..":
            real = real.rpartition("/")[0]
        elif name not in ("", "."):
            try:
                target = readlink(real + "/" + name)
            except OSError:
                real += "/" + name
            else:
                real = "" if target.startswith("/") else real
                waiting, links = target.split("/") + waiting, links + 1
    if waiting or not (real + "/").startswith(allowed):
        return False
    if not openable_folders or (real + "/").startswith(openable_folders):
        return True
    try:
        stat(real + "/.")
    except OSError:
        return True
    return False


def _refuse(*args: object, **keywords: object) -> None:
    raise PermissionError(13, "While it is graded, code cannot call this function")


def _remove_unaudited() -> None:
    """What libraries import is loaded first, so that they still can."""
    builtin = (name for name in sys.builtin_module_names if not name.startswith(_UNAUDITED_MODULES))
    # On Windows, these two call C or read the registry as they are imported.
    own = ("colorama", "dateutil.tz") if sys.platform == "win32" else ()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name in (*builtin, "ctypes", "subprocess", *own):
            with contextlib.suppress(ImportError):
                importlib.import_module(name)
    if "_ctypes" in sys.modules:
        _refuse_foreign_calls()
    functions = [
        getattr(sys.modules[module], name)
        for module, names in _UNAUDITED_FUNCTIONS.items()
        for name in names
        if hasattr(sys.modules.get(module), name)
    ]
    gc.unfreeze()
    for holder in gc.get_referrers(*functions):
        if isinstance(holder, set):
            holder.difference_update(functions)
        elif isinstance(holder, dict):
            held = [key for key, value in holder.items() if any(value is f for f in functions)]
            holder.update(dict.fromkeys(held, _refuse))


def _refuse_foreign_calls() -> None:
    """A call of a C function raises no event, so the method that makes it is taken away."""
    ctypes: Any = sys.modules["ctypes"]
    if sys.platform == "win32":  # a kernel waits for interrupts with this
        wait = sys.modules["_winapi"].WaitForMultipleObjects
        ctypes.windll.kernel32.WaitForMultipleObjects = lambda count, handles, for_all, _: wait(
            list(handles), for_all, 0xFFFFFFFF
        )
        ctypes.windll.kernel32.ResetEvent = bool  # that event resets itself
    kinds = ctypes._CFuncPtr.__subclasses__()
    gc.get_referents(vars(ctypes._CFuncPtr))[0]["__call__"] = _refuse
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(ctypes._CFuncPtr))
    for kind in kinds:
        kind.__call__ = _refuse
