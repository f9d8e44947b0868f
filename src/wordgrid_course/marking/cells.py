"""Runs a master's test cells, in the trusted process, against one student's runner."""

import contextlib
import io
import os
import random
import sys
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import wordgrid
from wordgrid.checking.calls import RUNNER_NAME
from wordgrid.checking.finding import FINDING_MIME
from wordgrid.checking.guard import Guard, Overrun
from wordgrid.checking.observe import message_of
from wordgrid.checking.report import example_lines
from wordgrid.checking.session import FAILING_NAME, MASTER_NAME, SEED_NAME
from wordgrid.checking.verdict import Verdict

from ..course.limits import Limits
from ..errors import UserError
from ..notebooks.masters import Master, MasterCell
from ..notebooks.statements import read_code
from ..sandbox.runner import ConfinedRunner, Overran
from ..sandbox.stand_ins import Forwarder
from ..sandbox.supervisor import Stalled
from ..sandbox.worker.messages import do_nothing
from .failures import explain
from .marked import CellResult, Output, score_output
from .scripts import Script, scripts_of

_SHOWN_CHARACTERS = 10_000
# Anything else, such as HTML, might carry a student's text into Formgrader as script.
_KEPT_TYPES = (FINDING_MIME, "text/plain")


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


class CellRunner:
    def __init__(
        self, path: Path, master: Master, shell: InteractiveShell, seed: int, limits: Limits
    ) -> None:
        self._path, self._master = path, master
        self._shell = shell
        self._seed = seed
        self._limits = limits
        self._scripts = scripts_of(master, shell)
        self._parts = {test: part.id for part in master.parts for test in part.tests}
        # What one test cell sets and another reads.
        self._shared = {name for s in self._scripts for name in s.reads - s.binds}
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

    def run_tests(
        self, runner: ConfinedRunner, folder: Path, only: Collection[str] = ()
    ) -> tuple[dict[MasterCell, CellResult], dict[str, Verdict]]:
        """The results, of `only` these parts if any are named, and the failing checks' verdicts."""
        # A module, so that a test can use `unittest.mock.patch("__main__.helper")`.
        sys.modules["__main__"] = main = ModuleType("__main__")
        namespace = vars(main)
        namespace |= {RUNNER_NAME: runner, SEED_NAME: self._seed, MASTER_NAME: self._path}
        namespace["get_ipython"] = self._shell.get_ipython
        forwarder = Forwarder(runner, folder, namespace)
        random.seed(self._seed)
        results: dict[MasterCell, CellResult] = {}
        # Only a test that itself never ends can meet this guard.
        with Guard(2 * self._limits.seconds_per_part + 1) as guard:
            for script in self._scripts:
                part = self._parts.get(script.cell, "")
                if only and part and part not in only and not script.binds & self._shared:
                    continue
                if part != forwarder.part and self._has_passed(forwarder.part, results):
                    runner.release()
                forwarder.part = part
                result = self._run(script, namespace, forwarder, guard, runner)
                if runner.breakdown:
                    raise runner.breakdown
                if guard.was_waiting:
                    raise Stalled(f"the test {script.cell.label} stood still")
                if script.cell.role == "test":
                    results[script.cell] = result
                else:
                    given = (script.functions & namespace.keys()) - self._master.answers
                    forwarder.definitions |= {name: namespace[name] for name in given}
        return results, namespace.get(FAILING_NAME, {})

    def _has_passed(self, part: str, results: dict[MasterCell, CellResult]) -> bool:
        own = (cell for cell in results if self._parts.get(cell) == part)
        return bool(part) and all(results[cell].points == cell.points for cell in own)

    def _run(
        self,
        script: Script,
        namespace: dict[str, Any],
        forwarder: Forwarder,
        guard: Guard,
        runner: ConfinedRunner,
    ) -> CellResult:
        publisher: Any = self._shell.display_pub
        stdout, stderr = io.StringIO(), io.StringIO()
        publisher.begin(stderr)
        forwarder.cell_output = stdout
        points = 0.0
        try:
            with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
                # A test may name a function only in quotes, to patch it.
                named = script.reads | (self._definitions if script.cell.role == "test" else set())
                for name in sorted((named & self._master.answers) - namespace.keys()):
                    namespace[name] = forwarder.look_up(name, name in self._definitions)
                last = guard.call(script.run, namespace)
            points, ending = _score(last, script.cell.points or 0.0)
        except Overrun as stop:
            ending = [_error("LimitExceeded", f"The test was stopped because it {stop}.")]
        except BaseException as error:
            name = "LimitExceeded" if isinstance(error, Overran) else type(error).__name__
            ending = [_error(name, message_of(error))]
            if not any(FINDING_MIME in output["data"] for output in publisher.shown):
                finding = explain(error, script, self._scripts, forwarder.part, runner.sources())
                publisher.publish({FINDING_MIME: asdict(finding)})
                if finding.call:  # for whoever reads the notebook in Formgrader
                    ending[0]["traceback"] += example_lines(
                        finding.call, finding.expected, finding.actual
                    )
        report = stderr.getvalue()[publisher.last_report :] or stderr.getvalue()
        streams = [
            {"output_type": "stream", "name": name, "text": text[:_SHOWN_CHARACTERS]}
            for name, text in (("stdout", stdout.getvalue()), ("stderr", report))
            if text
        ]
        return CellResult(0.0 if report else points, [*streams, *publisher.shown, *ending])


def _score(last: Any, maximum: float) -> tuple[float, list[Output]]:
    """As in nbgrader, a number is partial credit. Unlike there, False or a stray value is 0."""
    if last is None or last is True:
        return maximum, []
    if issubclass(type(last), int | float) and last is not False and 0 <= last <= maximum:
        return float(last), [score_output(last)]
    ended = "False" if last is False else f"a value that is not a score from 0 to {maximum:g}"
    return 0.0, [_error("AssertionError", f"The test ended in {ended}.")]


def _error(name: str, message: str) -> Output:
    """With no traceback, which would quote the hidden tests."""
    summary = f"{name}: {message}" if message else name
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": [summary]}
