"""Makes one call to a student's code and records what it did."""

import copy
import difflib
import functools
import linecache
import sys
import traceback
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any, Protocol

from .calls import Call, Outcome, Problem, TextFile
from .guard import Overrun
from .own_code import is_students
from .plain import MAX_TEXT, to_plain
from .printed import Printed
from .text_files import remove_temporary, write_temporary
from .tracing import Tracer
from .values import values_at


class Limiter(Protocol):
    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        """Calls the function, and raises Overrun if it passes a limit."""


class _Missing(Exception):
    pass


class _Attempt:
    """The state of one call, which outlasts an exception in it."""

    def __init__(self, namespace: dict[str, Any], call: Call) -> None:
        self.namespace = namespace
        self.call = call
        self.output = Printed(MAX_TEXT)
        self.files: list[str] = []
        self.changed = self.shared = False
        self.arguments: Any = None

    def run(self) -> Any:
        call, owner = self.call, None
        if call.on is None:
            function = look_up(self.namespace, call.name)
        else:
            owner = look_up(self.namespace, call.on.kind)(copy.copy(call.on.argument))
            function = getattr(owner, call.name, None)
            if function is None:
                raise _Missing(
                    f"{call.on.kind} has no method {call.name}. Is it indented in the class?"
                )
        fixed = call.on.fixed if call.on else ""
        before = repr(getattr(owner, fixed, None))
        earlier = [function(*map(self._argument, args)) for args in call.earlier]
        given = [self._argument(arg) for arg in call.args]
        sys.stdout = self.output
        result = function(*given)
        value = to_plain(result)
        self.shared = type(result) is list and any(result is other for other in earlier)
        self.changed = repr(getattr(owner, fixed, None)) != before or any(
            type(arg) in (list, dict, set) and arg != after
            for arg, after in zip(call.args, given, strict=True)
        )
        self.arguments = to_plain(tuple(given)) if self.changed else None
        return value

    def _argument(self, value: Any) -> Any:
        if type(value) is list:
            return [item if type(item) is str else self._argument(item) for item in value]
        if isinstance(value, TextFile):
            self.files.append(write_temporary(value.text))
            return self.files[-1]
        return copy.deepcopy(value)


def look_up(namespace: dict[str, Any], name: str) -> Any:
    if name not in namespace:
        names = {key.lower(): key for key, value in namespace.items() if callable(value)}
        if close := difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.87):
            raise _Missing(
                f"{name} is not defined, but {names[close[0]]} is. "
                "The name must be spelt exactly as in the task, capitals included."
            )
        raise _Missing(f"{name} is not defined. Run the cell that defines it first.")
    return namespace[name]


def observe(namespace: dict[str, Any], call: Call, limiter: Limiter, trace: bool) -> Outcome:
    """Only KeyboardInterrupt escapes, so that Jupyter's stop button keeps working."""
    attempt = _Attempt(namespace, call)
    tracer = Tracer(namespace) if trace else None
    if trace and isinstance(cached := namespace.get(call.name), type(functools.cache(len))):
        cached.cache_clear()  # or its loops and calls would not be seen
    value = problem = None
    try:
        with Printed():
            value = limiter.call(tracer.run, attempt.run) if tracer else limiter.call(attempt.run)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        problem = problem_from(error, call.name, namespace)
    finally:
        for name in attempt.files:
            remove_temporary(name)
    traced = tracer.trace() if tracer else None
    return Outcome(
        value,
        attempt.output.text,
        attempt.changed,
        problem,
        traced,
        attempt.shared,
        attempt.arguments,
    )


def problem_from(error: BaseException, name: str, namespace: dict[str, Any]) -> Problem:
    """What went wrong in a call to `name`, and on which of the student's lines."""
    if isinstance(error, _Missing):
        return Problem("missing", str(error))
    where = own_line(traceback.walk_tb(error.__traceback__), namespace, name)
    exception = type(error).__name__
    if isinstance(error, NotImplementedError):
        return Problem(
            "unattempted", f"{where[0] or name} is not attempted yet.", exception, *where
        )
    if isinstance(error, Overrun):
        return Problem("limit", f"{name} was stopped because it {error}.", "", *where)
    if isinstance(error, MemoryError):
        return Problem("limit", f"{name} was stopped because it ran out of memory.", "", *where)
    return Problem("raised", message_of(error), exception, *where, values_at(error, namespace))


def own_line(
    stack: Iterable[tuple[FrameType, int]], namespace: dict[str, Any], name: str = ""
) -> tuple[str, int, str]:
    """The student's innermost function, line number and line. `stack` starts at the outermost."""
    if not (own := [(f.f_code, line) for f, line in stack if is_students(f, namespace)]):
        return "", 0, ""
    code, number = own[-1]
    named = [each.co_name for each, _ in own if not each.co_name.startswith("<")] or [name]
    number = number or code.co_firstlineno
    return named[-1], number, linecache.getline(code.co_filename, number).strip()[:200]


def message_of(error: BaseException) -> str:
    try:
        return str(error)[:500]
    except BaseException:  # the message may be an object of the student's own
        return ""
