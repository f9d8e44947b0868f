"""Makes a worker look like a kernel that nobody is watching."""

import ast
import builtins
import contextlib
import io
import os
import random
import shutil
import sys
import time
import types
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from importlib.machinery import FileFinder, ModuleSpec, PathFinder, SourceFileLoader
from itertools import islice
from typing import Any

import wordgrid

from .equality import COMPARED
from .messages import SILENCED, do_nothing
from .steps import TICKS, counted

KEEP_VALUE = "__wordgrid_keep__"
# They make or load the student's own code. Any other would draw, install, or wipe the answers.
_RUN_MAGICS = {"writefile", "file", "run", "env", "set_env", "cd"}
_IDLE_MAGICS = {"matplotlib", "load_ext", "autoreload", "config", "pinfo", "pinfo2", "markdown"}
# Printing takes as long as this many steps, and an endless loop often does little else.
_STEPS_PER_PRINT = 16

# The shell commands and magics that were asked for, and not run.
passed_over: list[str] = []
# While a plain test runs: how long it may still sleep.
_test = types.SimpleNamespace(is_running=False, seconds=0.0)
_sleep = time.sleep


def new_namespace() -> dict[str, Any]:
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    for name in SILENCED:
        setattr(wordgrid, name, do_nothing)
    extras = {"exit": sys.exit, "quit": sys.exit, "display": do_nothing, "get_ipython": _Magics}
    vars(builtins).update(extras, breakpoint=do_nothing, print=_counted_print)
    vars(builtins).update({COMPARED: lambda value: value, KEEP_VALUE: _keep_value})
    time.sleep = _brief_sleep
    warnings.showwarning = do_nothing
    # A worker may not change a file's mode, which copying would do.
    shutil.copymode = shutil.copystat = do_nothing
    seed(0)
    if "matplotlib.pyplot" in sys.modules:
        _show_by_closing()
    sys.stdin = io.StringIO()
    sys.dont_write_bytecode = True
    sys.meta_path[:] = [_AfterImport, *sys.meta_path, _OwnModules]
    return vars(main)


def _keep_value(value: object) -> None:
    if value is not None and not hasattr(builtins, "_"):  # as in IPython, after doctest or gettext
        vars(sys.modules["__main__"])["_"] = value


def seed(number: int) -> None:
    """Any of numpy's generators draws its seed from ours."""
    random.seed(number)
    if "numpy.random" in sys.modules:
        _seed_numpy()


def _seed_numpy() -> None:
    dice = random.Random(repr(random.getstate()[1][:4]))
    vars(sys.modules["numpy.random.bit_generator"])["randbits"] = dice.getrandbits
    sys.modules["numpy.random"].seed(dice.getrandbits(32))


@contextlib.contextmanager
def testing(history: list[str], seconds: float) -> Iterator[None]:
    """A test may read the cells' text, use any magic, and time a pause."""
    main = vars(sys.modules["__main__"])
    cells = main.setdefault("_ih", [""])
    cells += history
    main.setdefault("In", cells)
    main["_i"] = cells[-2]
    _test.is_running, _test.seconds = True, seconds
    try:
        yield
    finally:
        _test.is_running, _test.seconds = False, 0.0
        close_figures()


def close_figures() -> None:
    """As a kernel does once it has shown them, after each cell."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        with contextlib.suppress(Exception):
            pyplot.close("all")


def _show_by_closing() -> None:
    vars(sys.modules["matplotlib.pyplot"])["show"] = lambda *args, **options: close_figures()


def _brief_sleep(seconds: Any) -> None:
    """A pause for effect costs nothing, and a loop that sleeps runs out of steps."""
    if 0 < seconds <= _test.seconds:
        _test.seconds -= seconds
        _sleep(seconds)


def _counted_print(*values: object, _print: Any = print, **options: Any) -> None:
    next(islice(vars(builtins)[TICKS], _STEPS_PER_PRINT, None))
    _print(*values, **options)


_counted_print.__name__ = _counted_print.__qualname__ = "print"


class _OwnModules:
    """It is asked last, so a file in the scratch folder never shadows a real module."""

    class Loader(SourceFileLoader):
        def get_code(self, name: str) -> types.CodeType:
            tree = counted(ast.parse(self.get_data(self.path), self.path))
            return compile(tree, self.path, "exec", dont_inherit=True)

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return None if path else FileFinder(os.getcwd(), (cls.Loader, [".py"])).find_spec(name)


class _AfterImport:
    """Sets up some libraries as soon as they have been imported.

    Without a shell, IPython prints what a kernel would display, such as a progress bar.
    """

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        steps: dict[str, Callable[[], Any]] = {"IPython": _shell, "numpy.random": _seed_numpy}
        steps["matplotlib.pyplot"] = _show_by_closing
        if name not in steps or not (spec := PathFinder.find_spec(name, path)):
            return None
        loader: Any = spec.loader
        load = loader.exec_module
        loader.exec_module = lambda module: (load(module), steps[name]())
        return spec


@cache
def _shell() -> Any:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    config = Config({"HistoryManager": {"enabled": False}})
    main = sys.modules["__main__"]
    own = dict(vars(main))
    # IPython sets modes as it makes its profile.
    chmod, os.chmod = os.chmod, do_nothing
    try:
        shell = InteractiveShell.instance(config=config, user_module=main, ipython_dir=os.getcwd())
    finally:
        os.chmod = chmod
    vars(main).update({"get_ipython": _Magics, "exit": sys.exit, "quit": sys.exit} | own)
    vars(shell).update(enable_gui=do_nothing)
    vars(shell.display_pub).update(publish=do_nothing, clear_output=do_nothing)
    return shell


class _Magics:
    """What `get_ipython()` gives. IPython itself is slow to start, so it starts on demand."""

    def __getattr__(self, name: str) -> Any:
        return getattr(_shell(), name)

    def system(self, command: str) -> list[str]:
        passed_over.append(f"!{command}")
        return []

    getoutput = system

    def run_line_magic(self, name: str, line: str) -> Any:
        if name in _RUN_MAGICS or (_test.is_running and name not in _IDLE_MAGICS):
            return _shell().run_line_magic(name, line)
        if name not in (*_IDLE_MAGICS, "timeit"):
            passed_over.append(f"%{name} {line}")
        return None

    def run_cell_magic(self, name: str, line: str, cell: str) -> Any:
        if name in _RUN_MAGICS or _test.is_running:
            shell = _shell()
            shell.last_execution_result = None
            result = shell.run_cell_magic(name, line, cell)
            if shell.last_execution_result:  # some magics only show an error
                shell.last_execution_result.raise_error()
            return result
        return self.run_line_magic(name, line)
