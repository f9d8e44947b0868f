"""Makes a worker look like a kernel that nobody is watching."""

import ast
import builtins
import io
import os
import random
import sys
import time
import types
import warnings
from functools import cache
from importlib.machinery import FileFinder, ModuleSpec, PathFinder, SourceFileLoader
from itertools import islice
from typing import Any

import wordgrid

from .messages import SILENCED, do_nothing
from .steps import TICKS, counted

# They make or load the student's own code. Any other would draw, install, or wipe the answers.
_RUN_MAGICS = {"writefile", "file", "run", "env", "set_env", "cd"}
_IDLE_MAGICS = {"matplotlib", "load_ext", "autoreload", "config", "pinfo", "pinfo2", "markdown"}
# Printing takes as long as this many steps, and an endless loop often does little else.
_STEPS_PER_PRINT = 16

# The shell commands and magics that were asked for, and not run.
passed_over: list[str] = []


def new_namespace() -> dict[str, Any]:
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    for name in SILENCED:
        setattr(wordgrid, name, do_nothing)
    extras = {"exit": sys.exit, "quit": sys.exit, "display": do_nothing, "get_ipython": _Magics}
    vars(builtins).update(extras, breakpoint=do_nothing, print=_counted_print)
    # A pause for effect costs nothing, and a loop that sleeps runs out of steps.
    time.sleep = do_nothing
    warnings.simplefilter("ignore")
    random.seed(0)
    sys.stdin = io.StringIO()
    sys.dont_write_bytecode = True
    sys.meta_path[:] = [_IPythonWithAShell, *sys.meta_path, _OwnModules]
    return vars(main)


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


class _IPythonWithAShell:
    """Without a shell, IPython prints what a kernel would display, such as a progress bar."""

    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != "IPython" or not (spec := PathFinder.find_spec(name)):
            return None
        loader: Any = spec.loader
        load = loader.exec_module
        loader.exec_module = lambda module: (load(module), _shell())
        return spec


@cache
def _shell() -> Any:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    config = Config({"HistoryManager": {"enabled": False}})
    main = sys.modules["__main__"]
    own = dict(vars(main))
    # IPython copies a file's mode as it makes its profile, which a worker may not do.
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
        if name in _RUN_MAGICS:
            return _shell().run_line_magic(name, line)
        if name not in (*_IDLE_MAGICS, "timeit"):
            passed_over.append(f"%{name} {line}")
        return None

    def run_cell_magic(self, name: str, line: str, cell: str) -> Any:
        if name in _RUN_MAGICS:
            return _shell().run_cell_magic(name, line, cell)
        return self.run_line_magic(name, line)
