"""The student's notebook namespace inside a worker, and the running of its statements."""

import builtins
import io
import linecache
import marshal
import os
import random
import sys
import time
import types
import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any

import wordgrid
from wordgrid.checking.calls import Problem
from wordgrid.checking.observe import problem_from
from wordgrid.checking.printed import Printed

from .messages import SILENCED, CompiledStatement, do_nothing
from .timer import Timer

_SHOWN_CHARACTERS = 2_000


def new_namespace() -> dict[str, Any]:
    """Makes this process look like a kernel that nobody is watching."""
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    for name in SILENCED:
        setattr(wordgrid, name, do_nothing)
    extras = {"exit": sys.exit, "quit": sys.exit, "display": do_nothing, "get_ipython": _shell}
    vars(builtins).update(extras, breakpoint=do_nothing)
    # A pause for effect costs nothing, and a loop that sleeps meets the CPU limit.
    time.sleep = do_nothing
    warnings.simplefilter("ignore")
    random.seed(0)
    sys.stdin = io.StringIO()
    sys.path.append(os.getcwd())
    sys.dont_write_bytecode = True
    return vars(main)


@cache
def _shell() -> Any:
    """IPython takes far longer to start than most notebooks to mark, so it starts on demand."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    config = Config({"HistoryManager": {"enabled": False}})
    main = sys.modules["__main__"]
    # IPython copies a file's mode as it makes its profile, which a worker may not do.
    chmod, os.chmod = os.chmod, do_nothing
    try:
        shell = InteractiveShell.instance(config=config, user_module=main, ipython_dir=os.getcwd())
    finally:
        os.chmod = chmod
    shell.system = shell.getoutput = do_nothing  # type: ignore[method-assign]
    return shell


class Loader:
    def __init__(self, namespace: dict[str, Any], timer: Timer, called: set[str]) -> None:
        self._namespace = namespace
        self._timer = timer
        self._called = called
        self._functions: dict[str, Any] = {}
        self._too_early: list[tuple[CompiledStatement, float]] = []
        self._builtins = dict(vars(builtins))

    def run(
        self, files: dict[str, str], steps: list[tuple[CompiledStatement, float]], spare: float
    ) -> Iterator[tuple[Problem | None, str, float]]:
        """For each step: its problem, what it printed and the time it took.

        The optional steps share `spare` seconds, and are passed over once those are spent.
        """
        for name, source in files.items():
            lines = [line + "\n" for line in source.split("\n")]
            linecache.cache[name] = (len(source), None, lines, name)
        for step, seconds in steps:
            self._timer.seconds = seconds
            if step.is_optional and spare <= 0:
                yield None, "", 0.0
                continue
            started = time.process_time()
            with Printed(_SHOWN_CHARACTERS) as printed:
                problem = self._run(step)
            spent = time.process_time() - started
            spare -= spent if step.is_optional else 0
            if problem and problem.exception == "NameError" and not step.is_optional:
                self._too_early.append((step, seconds))
            yield problem, printed.text, spent

    def finish(self) -> list[str]:
        """Puts right what the order of cells broke. Returns the functions that were overwritten."""
        with Printed():
            for step, seconds in self._too_early:
                self._timer.seconds = seconds
                if not step.binds or not self._namespace.keys() >= set(step.binds):
                    self._run(step)
        overwritten = []
        for name in sorted(self._called & self._namespace.keys()):
            if callable(self._namespace[name]):
                continue
            if function := self._functions.get(name, self._builtins.get(name)):
                self._namespace[name] = function
                overwritten.append(name)
        return overwritten

    def _run(self, step: CompiledStatement) -> Problem | None:
        names = vars(builtins)
        try:
            try:
                self._timer.call(exec, marshal.loads(step.code), self._namespace)
            finally:
                names.update(self._builtins)
        except BaseException as error:
            return problem_from(error, "it", self._namespace)
        for name in self._called.intersection(step.binds):
            if callable(self._namespace.get(name)):
                self._functions[name] = self._namespace[name]
        return None
