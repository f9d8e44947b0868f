"""Runs a notebook's statements in each new worker, and learns which ones to leave out."""

import pickle

from wordgrid.checking.calls import Problem

from ..course.limits import Limits
from .program import Line, Program
from .supervisor import OutOfTime, Stopped, Supervisor
from .worker.messages import Garbled, decode_problem, fields

# Statements that no answer depends on: each of them, and all together.
OPTIONAL_SECONDS = 0.25
_SPARE_SECONDS = 0.5
# A large library that Python has not compiled yet takes this long.
_IMPORT_SECONDS = 5
# After this many workers have been lost to top-level code, only definitions are still run;
# after twice as many, nothing is.
_MOST_LOSSES = 8
_SHOWN_CHARACTERS = 2_000


class Loading:
    def __init__(self, program: Program, limits: Limits) -> None:
        self._program = program
        self._limits = limits
        self._lines = list(program.lines)
        self._spare = _SPARE_SECONDS
        self._patience = limits.seconds_per_call
        self._losses = 0
        self.repairs: list[str] = []
        self.flags: list[str] = []

    def load(self, worker: Supervisor) -> bool:
        """False if a statement cost the worker its life. The next worker will not run it."""
        program, lines = self._program, list(self._lines)
        steps = [(line.step, self._seconds(line)) for line in lines]
        request = program.files, steps, program.called, self._spare
        worker.send(pickle.dumps(("load", request)))
        line = None
        try:
            for line in lines:
                reply = worker.receive(self._seconds(line))
                problem, printed, spent = fields(reply, object, str, float)
                self._note(line, decode_problem(problem), printed, spent)
            line = None
            overwritten = worker.receive(self._limits.seconds_per_call)
            names = fields(overwritten, *[str] * len(overwritten))
        except OutOfTime:
            raise
        except (Stopped, Garbled, TypeError) as stop:
            self._lose(line, str(stop) if isinstance(stop, Stopped) else "disturbed the grader")
            return False
        self.repairs += [
            f"The function {name} was overwritten by a variable, and was put back."
            for name in sorted(program.called.intersection(names))
        ]
        return True

    def _seconds(self, line: Line) -> float:
        if line.statement.is_import:
            return max(self._limits.seconds_per_call, _IMPORT_SECONDS)
        return OPTIONAL_SECONDS if line.step.is_optional else self._patience

    def _note(self, line: Line, problem: Problem | None, printed: str, spent: float) -> None:
        if line.printed is None:
            line.printed = printed[:_SHOWN_CHARACTERS]
        if problem:
            error = problem.exception or "too much memory"
            self.repairs.append(f"{line.describe()} failed with {error}; the rest was run.")
            if line.is_needed and error == "ModuleNotFoundError":
                self.flags.append(
                    f"{line.describe()} needs a module that the grader does not have."
                )
            cause = f"its definition failed ({error}: {problem.message})"
            self._program.failures[line.statement.defines] = (
                cause,
                problem.line_number,
                problem.line,
            )
        if line.step.is_optional and spent > OPTIONAL_SECONDS / 10:
            self._lines.remove(line)

    def _lose(self, line: Line | None, reason: str) -> None:
        self._losses += 1
        if line is None:
            self.repairs.append(f"Top-level code was left out, because it {reason}.")
            self._losses += _MOST_LOSSES
        else:
            notes = self.flags if line.is_needed else self.repairs
            notes.append(f"{line.describe()} was left out, because it {reason}.")
            self._lines.remove(line)
            if line.step.is_optional:
                self._spare -= OPTIONAL_SECONDS
            else:
                self._patience = max(self._patience / 4, self._limits.brief_seconds)
        if self._losses >= 2 * _MOST_LOSSES:
            self._lines = []
        elif self._losses >= _MOST_LOSSES:
            self._lines = [x for x in self._lines if x.statement.defines or x.statement.is_import]
