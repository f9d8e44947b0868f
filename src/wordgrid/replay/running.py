"""Finds a student's function or class, and runs it without letting it stall the notebook."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..checking.calls import Problem
from ..checking.guard import Guard
from ..checking.observe import problem_from
from ..checking.printed import Printed
from ..checking.runner import LocalRunner


@dataclass(frozen=True)
class Code:
    """Stands for whatever `name` means in the namespace at the moment, unless `using` is given."""

    name: str
    namespace: dict[str, Any]
    using: Any = None

    def run(self, action: Callable[[Any], Any]) -> tuple[Any, Problem | None]:
        """Hands the function or class to `action`, and gives its result or what went wrong."""
        target = self.namespace.get(self.name) if self.using is None else self.using
        if target is None:
            message = f"{self.name} is not attempted yet, or its cell has not been run."
            return None, Problem("missing", message)
        entry = "isWord" if self.name == "GameBoard" else self.name
        home = getattr(
            inspect.unwrap(getattr(target, entry, target)), "__globals__", self.namespace
        )
        with (
            LocalRunner(home).prepared(),
            Printed(),
            Guard() as guard,
        ):
            try:
                return guard.call(action, target), None
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                return None, problem_from(error, entry, home)


def is_unattempted(problem: Problem | None) -> bool:
    return problem is not None and problem.kind in ("missing", "unattempted")


def explain(problem: Problem, begun: bool = False) -> str:
    """`begun` says that the code was seen to do some work before the problem."""
    if begun and problem.kind == "unattempted":
        return f"{problem.function} reaches raise NotImplementedError(). Delete that starter line."
    if is_unattempted(problem):
        return problem.message
    where = f" It was at line {problem.line_number}: {problem.line}" if problem.line else ""
    if problem.kind == "limit":
        return problem.message + where
    culprit = problem.function or "The code"
    if problem.exception == "RecursionError":
        return f"{culprit} kept calling itself until Python stopped it (RecursionError)."
    detail = f": {problem.message.rstrip('.')}" if problem.message else ""
    return f"{culprit} raised {problem.exception}{detail}.{where}"
