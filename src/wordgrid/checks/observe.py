"""Makes one call to a student's code and records what it did."""

import contextlib
import copy
import difflib
import io
import linecache
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import Any, Protocol

from ..wordfile import remove_temporary, write_temporary
from .bench import Call, Outcome, Problem, WordFile
from .guard import Overrun
from .plain import MAX_TEXT, to_plain
from .tracing import Tracer, is_students

# Only the start of the output is kept, so a print left in an inner loop does no harm.
MAX_PRINTED = 20_000_000


class Limiter(Protocol):
    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        """Calls the function, and raises Overrun if it passes a limit."""


class _Output(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self) -> None:
        self.kept: list[str] = []
        self.size = 0

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if self.size < MAX_TEXT and text:
            self.kept.append(text[: MAX_TEXT - self.size])
        self.size += len(text)
        if self.size > MAX_PRINTED:
            raise Overrun(f"printed more than {MAX_PRINTED:,} characters")
        return len(text)


class _Missing(Exception):
    pass


class _Attempt:
    """The state of one call, which outlasts an exception in it."""

    def __init__(self, namespace: dict[str, Any], call: Call) -> None:
        self.namespace = namespace
        self.call = call
        self.output = _Output()
        self.files: list[str] = []
        self.changed = self.shared = False

    def run(self) -> Any:
        call, board = self.call, None
        sys.stdout = sys.stderr = _Output()
        if call.board is None:
            function = self._defined(call.name)
        else:
            board = self._defined("GameBoard")(copy.copy(call.board))
            function = getattr(board, call.name, None)
            if function is None:
                raise _Missing(f"GameBoard has no method {call.name}. Is it indented in the class?")
        letters = repr(getattr(board, "board", None))
        earlier = [function(*map(self._argument, args)) for args in call.earlier]
        given = [self._argument(arg) for arg in call.args]
        sys.stdout = self.output
        result = function(*given)
        value = to_plain(result)
        self.shared = type(result) is list and any(result is other for other in earlier)
        self.changed = repr(getattr(board, "board", None)) != letters or any(
            type(arg) is list and arg != after for arg, after in zip(call.args, given, strict=True)
        )
        return value

    def _defined(self, name: str) -> Any:
        if name not in self.namespace:
            names = {key.lower(): key for key, value in self.namespace.items() if callable(value)}
            if close := difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.87):
                raise _Missing(
                    f"{name} is not defined, but {names[close[0]]} is. "
                    "The name must be spelt exactly as in the task, capitals included."
                )
            raise _Missing(f"{name} is not defined. Run the cell that defines it first.")
        return self.namespace[name]

    def _argument(self, value: Any) -> Any:
        if type(value) is list:
            return [item if type(item) is str else self._argument(item) for item in value]
        if isinstance(value, WordFile):
            self.files.append(write_temporary(value.text))
            return self.files[-1]
        return copy.deepcopy(value)


def observe(namespace: dict[str, Any], call: Call, limiter: Limiter, trace: bool) -> Outcome:
    """Only KeyboardInterrupt escapes, so that Jupyter's stop button keeps working."""
    attempt = _Attempt(namespace, call)
    tracer = Tracer(namespace) if trace else None
    value = problem = None
    streams = sys.stdout, sys.stderr
    try:
        value = limiter.call(tracer.run, attempt.run) if tracer else limiter.call(attempt.run)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        problem = problem_from(error, call.name, namespace)
    finally:
        sys.stdout, sys.stderr = streams
        for name in attempt.files:
            remove_temporary(name)
    printed = "".join(attempt.output.kept)
    traced = tracer.trace() if tracer else None
    return Outcome(value, printed, attempt.changed, problem, traced, attempt.shared)


@contextlib.contextmanager
def forwarded(stream: Any) -> Iterator[None]:
    """Catches what goes to the notebook's own stream, as after `from sys import stdout`."""
    attributes = getattr(stream, "__dict__", {})
    before = attributes.get("write")
    original = getattr(stream, "write", len)
    attributes["write"] = lambda text: (
        sys.stdout.write(text) if isinstance(sys.stdout, _Output) else original(text)
    )
    try:
        yield
    finally:
        del attributes["write"]
        if before:
            attributes["write"] = before


def problem_from(error: BaseException, name: str, namespace: dict[str, Any]) -> Problem:
    """What went wrong in a call to `name`, and on which of the student's lines."""
    if isinstance(error, _Missing):
        return Problem("missing", str(error))
    where: tuple[str, int, str] = ("", 0, "")
    steps = traceback.walk_tb(error.__traceback__)
    if own := [(frame.f_code, line) for frame, line in steps if is_students(frame, namespace)]:
        code, number = own[-1]
        named = [c.co_name for c, _ in own if not c.co_name.startswith("<")] or [name]
        number = number or code.co_firstlineno
        where = named[-1], number, linecache.getline(code.co_filename, number).strip()[:200]
    exception = type(error).__name__
    if isinstance(error, NotImplementedError):
        return Problem(
            "unattempted", f"{where[0] or name} is not attempted yet.", exception, *where
        )
    if isinstance(error, Overrun):
        return Problem("limit", f"{name} was stopped because it {error}.", "", *where)
    if isinstance(error, MemoryError):
        return Problem("limit", f"{name} was stopped because it ran out of memory.", "", *where)
    return Problem("raised", _message(error), exception, *where)


def _message(error: BaseException) -> str:
    try:
        return str(error)[:500]
    except Exception:
        return ""
