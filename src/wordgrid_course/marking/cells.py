"""Runs a master's test cells, in the trusted process, against one student's runner."""

import ast
import contextlib
import io
import os
import random
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import wordgrid
from wordgrid.checking.calls import RUNNER_NAME
from wordgrid.checking.finding import FINDING_MIME
from wordgrid.checking.guard import Guard, Overrun
from wordgrid.checking.observe import message_of
from wordgrid.checking.session import SEED_NAME

from ..course.limits import Limits
from ..errors import UserError
from ..notebooks.masters import Master, MasterCell
from ..notebooks.names import names_in
from ..notebooks.statements import CANNOT_PARSE, parse, read_code
from ..sandbox.runner import ConfinedRunner, Overran
from ..sandbox.stand_ins import Forwarder
from ..sandbox.worker.messages import do_nothing
from .marked import Output

_SHOWN_CHARACTERS = 10_000
# Anything else, such as HTML, might carry a student's text into Formgrader as script.
_KEPT_TYPES = (FINDING_MIME, "text/plain")


@dataclass(frozen=True)
class CellResult:
    points: float
    outputs: list[Output]


class _Publisher(DisplayPublisher):
    """A failed check writes a report and then publishes its finding. Only the last pair is kept,
    since a cell's hidden check repeats its visible one.
    """

    def begin(self, stderr: io.StringIO) -> None:
        self.shown: list[Output] = []
        self._stderr = stderr
        self.last_report = self._next_report = 0

    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        if FINDING_MIME in data:
            self.shown = [output for output in self.shown if FINDING_MIME not in output["data"]]
            self.last_report, self._next_report = self._next_report, self._stderr.tell()
        if kept := {kind: data[kind] for kind in _KEPT_TYPES if kind in data}:
            self.shown.append({"output_type": "display_data", "data": kept, "metadata": {}})


def start_shell(folder: Path) -> InteractiveShell:
    """Makes this process look, to a test cell, like nbgrader's kernel."""
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    for name in wordgrid._DISPLAYS:
        setattr(wordgrid, name, do_nothing)
    config = Config({"HistoryManager": {"enabled": False}})
    shell: InteractiveShell = InteractiveShell.instance(
        config=config, ipython_dir=str(folder), display_pub_class=_Publisher
    )
    return shell


class _Script:
    """A master's cell, compiled once. Its last expression is kept apart: it may be a score."""

    def __init__(self, cell: MasterCell, source: str) -> None:
        self.cell = cell
        self.error: Exception | None = None
        self.reads: set[str] = set()
        self.binds: set[str] = set()
        self._last: CodeType | None = None
        try:
            tree = parse(source)
            names = names_in(tree)
            self.reads, self.binds = names.reads, names.binds
            if tree.body and isinstance(last := tree.body[-1], ast.Expr):
                self._last = compile(ast.Expression(last.value), cell.label, "eval", optimize=0)
                tree.body.pop()
            self._body = compile(tree, cell.label, "exec", optimize=0)
        except CANNOT_PARSE as error:
            self.error = error

    def run(self, namespace: dict[str, Any]) -> Any:
        if self.error:
            raise self.error.with_traceback(None)
        exec(self._body, namespace)
        return self._last and eval(self._last, namespace)


class CellRunner:
    def __init__(self, master: Master, shell: InteractiveShell, seed: int, limits: Limits) -> None:
        self._master = master
        self._shell = shell
        self._seed = seed
        self._limits = limits
        self._scripts = _scripts(master, shell)
        self._parts = {test: part.id for part in master.parts for test in part.tests}
        statements = [s for cell in master.solutions for s in read_code(cell.source).statements]
        self._definitions = {statement.defines for statement in statements}

    def check_given_cells(self) -> None:
        """If the cells that the tests build on fail, the whole class would score 0."""
        publisher: Any = self._shell.display_pub
        publisher.begin(io.StringIO())
        namespace = {"__name__": "__main__", "get_ipython": self._shell.get_ipython}
        for script in self._scripts:
            if script.cell.role == "test" or script.reads & self._master.answers:
                break
            try:
                script.run(namespace)
            except Exception as error:
                where = f"Cell {script.cell.label} of the master {self._master.name}.ipynb"
                raise UserError(
                    f"{where} fails with {error!r}. Mend it, and build again."
                ) from None

    def run_tests(self, runner: ConfinedRunner, folder: Path) -> dict[MasterCell, CellResult]:
        namespace = {"__name__": "__main__", RUNNER_NAME: runner, SEED_NAME: self._seed}
        namespace["get_ipython"] = self._shell.get_ipython
        forwarder = Forwarder(runner, folder)
        random.seed(self._seed)
        results = {}
        # Only a test that itself never ends can meet this guard.
        with Guard(2 * self._limits.seconds_per_part + 1) as guard:
            for script in self._scripts:
                forwarder.part = self._parts.get(script.cell, "")
                result = self._run(script, namespace, forwarder, guard)
                if runner.breakdown:
                    raise runner.breakdown
                if script.cell.role == "test":
                    results[script.cell] = result
        return results

    def _run(
        self, script: _Script, namespace: dict[str, Any], forwarder: Forwarder, guard: Guard
    ) -> CellResult:
        publisher: Any = self._shell.display_pub
        stdout, stderr = io.StringIO(), io.StringIO()
        publisher.begin(stderr)
        forwarder.cell_output = stdout
        points = 0.0
        try:
            with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
                for name in sorted((script.reads & self._master.answers) - namespace.keys()):
                    namespace[name] = forwarder.look_up(name, name in self._definitions)
                last = guard.call(script.run, namespace)
            points, ending = _score(last, script.cell.points or 0.0)
        except Overrun as stop:
            ending = [_error("LimitExceeded", f"The test was stopped because it {stop}.")]
        except Overran as stop:
            ending = [_error("LimitExceeded", str(stop))]
        except BaseException as error:
            ending = [_error(type(error).__name__, message_of(error))]
        report = stderr.getvalue()[publisher.last_report :] or stderr.getvalue()
        streams = [
            {"output_type": "stream", "name": name, "text": text[:_SHOWN_CHARACTERS]}
            for name, text in (("stdout", stdout.getvalue()), ("stderr", report))
            if text
        ]
        return CellResult(0.0 if report else points, [*streams, *publisher.shown, *ending])


def _scripts(master: Master, shell: InteractiveShell) -> list[_Script]:
    """The test cells, and those of the other cells that they build on."""
    scripts: list[_Script] = []
    wanted: set[str] = set()
    for cell in reversed([cell for cell in master.cells if cell.kind == "code"]):
        source = cell.source
        if cell.role == "solution":
            imports = [s.node for s in read_code(source).statements if s.is_import]
            source = "\n".join(map(ast.unparse, imports))
        script = _Script(cell, shell.transform_cell(source))
        is_used = script.binds & wanted or "*" in script.binds
        if cell.role == "test" or (is_used and not cell.is_demo):
            wanted |= script.reads - master.answers
            scripts.append(script)
    return scripts[::-1]


def _score(last: Any, maximum: float) -> tuple[float, list[Output]]:
    """As in nbgrader, a number is partial credit. Unlike there, False or a stray value is 0."""
    if last is None or last is True:
        return maximum, []
    if issubclass(type(last), int | float) and last is not False and 0 <= last <= maximum:
        data = {"text/plain": repr(float(last))}
        result: Output = {"output_type": "execute_result", "execution_count": None, "metadata": {}}
        return float(last), [result | {"data": data}]
    ended = "False" if last is False else f"a value that is not a score from 0 to {maximum:g}"
    return 0.0, [_error("AssertionError", f"The test ended in {ended}.")]


def _error(name: str, message: str) -> Output:
    """With no traceback, which would quote the hidden tests."""
    summary = f"{name}: {message}" if message else name
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": [summary]}
