"""The runner that test cells use while grading: every call is made in a confined worker."""

import contextlib
import dataclasses
import pickle
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from wordgrid.checking.calls import Call, Outcome, Problem
from wordgrid.checking.runner import ends_batch

from ..course.limits import Limits
from .launcher import Launcher
from .loading import Loading
from .patience import Patience
from .program import Program
from .supervisor import OutOfTime, Stopped, Supervisor, too_large
from .worker.messages import Garbled, decode_outcome

# Of returned values, in one batch. What is printed has a limit of its own.
_MAX_BATCH_BYTES = 20_000_000


class ConfinedRunner:
    """A worker serves one part with one set of helpers, and is then killed.

    So a fault cannot spill into another part, and the reference code that comes as `helpers`
    never reaches a worker that is asked for the same function.
    """

    def __init__(self, launcher: Launcher, program: Program, limits: Limits) -> None:
        self._launcher = launcher
        self._program = program
        self._limits = limits
        self.loading = Loading(program, limits)
        self._worker: Supervisor | None = None
        self._serving = "", ""
        self._spent: defaultdict[str, float] = defaultdict(float)
        self._last_stop: dict[str, Problem] = {}
        self.patience = Patience(limits)
        # A fault of the grader's own, which no test cell may hide by catching it.
        self.breakdown: BaseException | None = None

    def sources(self) -> list[str]:
        return list(self._program.own_sources)

    def run(
        self, part: str, calls: Sequence[Call], *, helpers: str = "", trace: bool = False
    ) -> list[Outcome]:
        outcomes: list[Outcome] = []
        for name, batch in groupby(calls, lambda call: call.name):
            try:
                with self.worker_for(part, name, helpers) as worker:
                    self._run(worker, list(batch), helpers, trace, outcomes)
            except Overran as stop:
                outcomes.append(Outcome(problem=stop.problem))
            if ends_batch(outcomes[-1]):
                break
        return outcomes

    def _run(
        self, worker: Supervisor, calls: list[Call], helpers: str, trace: bool, into: list[Outcome]
    ) -> None:
        name = calls[0].name
        seconds = self.patience.seconds(name)
        later = self.patience.seconds(name, after_returning=True)
        worker.send(pickle.dumps(("run", (calls, helpers, trace, seconds, later))))
        room = worker.received + _MAX_BATCH_BYTES
        for call in calls:
            outcome = self.checked(decode_outcome(worker.receive(seconds)), call)
            room += len(outcome.printed)
            if worker.received > room:
                raise Stopped(f"returned more than the limit of {_MAX_BATCH_BYTES // 10**6} MB")
            into.append(outcome)
            self.patience.returned(name)
            seconds = later
            if ends_batch(outcome):
                break

    def checked(self, outcome: Outcome, call: Call) -> Outcome:
        """Raises Stopped if the call passed a limit, and explains a name that is missing."""
        problem = outcome.problem
        if problem and problem.kind == "limit":
            reason = problem.message.partition(" because it ")[2].removesuffix(".")
            where = problem.function, problem.line_number, problem.line
            raise Stopped(too_large(self._limits) if "memory" in reason else reason, where)
        name = call.on.kind if call.on else call.name
        if problem and problem.kind == "missing" and name in self._program.failures:
            cause, number, line = self._program.failures[name]
            message = f"{name} is not defined, because {cause}. See line {number}: {line}"
            problem = Problem("missing", message[:500], "", name, number, line[:200])
            return dataclasses.replace(outcome, problem=problem)
        return outcome

    @contextlib.contextmanager
    def worker_for(self, part: str, function: str, helpers: str = "") -> Iterator[Supervisor]:
        """Raises Overran if the worker has to be stopped while it runs the function."""
        if not self.patience.seconds(function):
            raise Overran(self._last_stop[function])
        try:
            yield self._loaded(part, helpers)
        except (Stopped, Garbled) as error:
            self.close()
            stop = error if isinstance(error, Stopped) else Stopped("disturbed the grader")
            reason = str(stop)
            if function in self._last_stop and "still running" in reason:
                reason = "was still running, after an earlier call had passed the time limit of "
                reason += f"{self._limits.seconds_per_call:g} s"
            problem = Problem(
                "limit", f"{function} was stopped because it {reason}.", "", *stop.where
            )
            self._last_stop.setdefault(function, problem)
            self.patience.stopped(function)
            raise Overran(problem) from None
        except BaseException as error:
            if isinstance(error, OSError | RuntimeError):
                self.breakdown = error
            self.close()
            raise

    def _loaded(self, part: str, helpers: str) -> Supervisor:
        if self._serving != (part, helpers):
            self.close()
            self._serving = part, helpers
        while self._worker is None:
            allowance = self._limits.seconds_per_part - self._spent[part]
            if allowance <= 0:
                raise OutOfTime(self._limits)
            self._worker = Supervisor(self._launcher, self._limits, allowance)
            if not self.loading.load(self._worker):
                self.close()
        return self._worker

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            self._spent[self._serving[0]] += worker.spent
            worker.close()


class Overran(BaseException):
    """Not an Exception, so that a test which expects an error does not pass on an endless loop."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem
