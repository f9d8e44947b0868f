"""Records the findPath calls that one call of isWord makes."""

import contextlib
import functools
import inspect
import reprlib
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from numbers import Integral
from typing import Any, Literal

from ..checking.calls import Problem
from ..checking.plain import to_plain
from ..puzzles.paths import Square, read_squares
from .running import Code

MOST_CALLS = 2000
# Calls this much deeper than the word is long show well enough that the recursion has no end.
SPARE_DEPTH = 8
_LONGEST_PATH = 200

Path = tuple[Square, ...] | None


@dataclass(eq=False)
class Visit:
    """One call of findPath. A square or path is None where the arguments held no such thing."""

    parent: "Visit | None"
    square: Square | None
    letters: str | None
    # The call's other arguments, as text.
    extras: tuple[str, ...]
    path_object: object
    path_before: Path
    # Both count the calls and returns that came before.
    started: int
    ended: int | None = None
    path_after: Path = None
    outcome: Literal["open", "yes", "no", "raised"] = "open"
    result: str = ""
    children: list["Visit"] = field(default_factory=list)

    @functools.cached_property
    def chain(self) -> tuple["Visit", ...]:
        """The calls in progress, from the outermost to this one."""
        return (*self.parent.chain, self) if self.parent else (self,)

    @functools.cached_property
    def route(self) -> tuple[Square, ...]:
        return tuple(visit.square for visit in self.chain if visit.square)


@dataclass
class Recording:
    rows: Sequence[str]
    word: str
    visits: list[Visit] = field(default_factory=list)
    result: Any = None
    problem: Problem | None = None
    # Why recording stopped before the search did.
    capped: str = ""

    @property
    def begun(self) -> bool:
        """Whether findPath did anything but raise at once, as the starter code does."""
        return any(visit.children or visit.outcome != "raised" for visit in self.visits)


def record(code: Code, rows: Sequence[str], word: str) -> Recording:
    recorder = _Recorder(Recording(rows, word))

    # Undone out here, where stopping an endless search cannot interrupt the undoing.
    with contextlib.ExitStack() as cleanup:

        def search(game_class: Any) -> Any:
            game = game_class(list(rows))
            cleanup.enter_context(recorder.watching(type(game)))
            return to_plain(game.isWord(word))

        recorder.recording.result, recorder.recording.problem = code.run(search)
    return recorder.recording


class _Recorder:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self._current: Visit | None = None
        self._clock = 0
        self._thread = threading.get_ident()

    @contextlib.contextmanager
    def watching(self, game_class: type) -> Iterator[None]:
        """Wraps the method on its class, which also catches `GameBoard.findPath(self, …)`."""
        owner = next((c for c in game_class.__mro__ if "findPath" in vars(c)), None)
        original = vars(owner)["findPath"] if owner else None
        if inspect.isgeneratorfunction(original):
            # Such a call returns at once, and searches later, as its results are asked for.
            self.recording.capped = "findPath uses yield, so its calls cannot be replayed."
        if owner is None or not callable(original) or isinstance(original, staticmethod):
            yield
            return
        signature = inspect.signature(original)

        @functools.wraps(original)
        def findPath(*args: Any, **kwargs: Any) -> Any:
            visit = self._enter(signature, args, kwargs)
            if visit is None:
                return original(*args, **kwargs)
            try:
                value = original(*args, **kwargs)
            except Exception as error:
                self._leave(visit, "raised", type(error).__name__)
                raise
            self._leave(visit, "yes" if value else "no", reprlib.repr(value))
            return value

        owner.findPath = findPath  # type: ignore[attr-defined]
        try:
            yield
        finally:
            owner.findPath = original  # type: ignore[attr-defined]

    def _enter(
        self, signature: inspect.Signature, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Visit | None:
        recording, parent = self.recording, self._current
        if recording.capped or threading.get_ident() != self._thread:
            return None
        if len(recording.visits) == MOST_CALLS:
            recording.capped = f"Only the first {MOST_CALLS:,} calls were recorded."
            return None
        if parent and len(parent.chain) == len(recording.word) + SPARE_DEPTH:
            recording.capped = (
                f"Recording stopped {len(parent.chain)} calls deep, "
                f"in a search for a {len(recording.word)}-letter word."
            )
            return None
        try:
            bound = signature.bind(*args, **kwargs)
        except TypeError:
            return None  # The call itself is about to say what is wrong with it.
        bound.apply_defaults()
        values = [*bound.args[1:], *bound.kwargs.values()]
        square, letters, path, extras = _understand(values)
        visit = Visit(parent, square, letters, extras, path, _snapshot(path), self._tick())
        if parent:
            parent.children.append(visit)
        recording.visits.append(visit)
        self._current = visit
        return visit

    def _leave(self, visit: Visit, outcome: Literal["yes", "no", "raised"], result: str) -> None:
        if not self.recording.capped:
            visit.path_after = _snapshot(visit.path_object)
            visit.outcome, visit.result, visit.ended = outcome, result, self._tick()
            self._current = visit.parent

    def _tick(self) -> int:
        self._clock += 1
        return self._clock


def _understand(values: list[Any]) -> tuple[Square | None, str | None, object, tuple[str, ...]]:
    """Tells the arguments apart by their types, because their names are the student's choice."""
    rest = list(values)
    numbers = [i for i, value in enumerate(rest) if _is_number(value)]
    square = None
    if len(numbers) >= 2:
        # In the assignment's order, row and col come third and fourth.
        first, second = (2, 3) if {2, 3} <= set(numbers) else numbers[:2]
        col, row = rest.pop(second), rest.pop(first)
        square = _as_square((row, col))
    elif pairs := [i for i, v in enumerate(rest) if not isinstance(v, str) and _as_square(v)]:
        square = _as_square(rest.pop(pairs[0]))

    letters = None
    for i, value in enumerate(rest):
        spelt_out = i == 0 and len(rest) > 1 and isinstance(value, list | tuple)
        if isinstance(value, str) or (spelt_out and all(isinstance(x, str) for x in value)):
            letters = "".join(rest.pop(i)[:_LONGEST_PATH])
            break
    stacks = [i for i, value in enumerate(rest) if isinstance(value, list | tuple | deque)]
    path = rest.pop(stacks[0]) if stacks else None
    return square, letters, path, tuple(repr(v) if _is_number(v) else "…" for v in rest)


def _is_number(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and abs(int(value)) < 10**9


def _as_square(value: object) -> Square | None:
    if isinstance(value, str):
        return next(iter(read_squares(value)), None)
    if isinstance(value, list | tuple) and len(value) == 2 and all(map(_is_number, value)):
        return int(value[0]), int(value[1])
    return None


def _snapshot(path: Any) -> Path:
    if path is None:
        return None
    squares = [_as_square(item) for item in islice(path, _LONGEST_PATH)]
    return None if None in squares else tuple(square for square in squares if square)
