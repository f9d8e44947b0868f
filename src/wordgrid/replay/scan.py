"""The steps of a row scan: the student's own where they can be seen, or else every window."""

import inspect
import linecache
import reprlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from types import FrameType
from typing import Any

from ..checking.calls import Problem, literal
from ..checking.plain import to_plain
from ..pictures.grids import Mark
from ..pictures.lattice import shortened, square_name
from ..pictures.matches import marks_for
from ..pictures.style import ACTIVE, OPEN, RIGHT, SPENT, WRONG, Tone
from .running import Code, explain
from .watched import Look, Watched, quoted

MOST_LOOKS = 3000
_MOST_RESULTS = 200


@dataclass(frozen=True)
class ScanStep:
    """`cols` of `row` are looked at; `marks` are the matches reported so far."""

    sentence: str
    tone: Tone
    row: int = 0
    cols: range = range(0)
    line: str = ""
    marks: tuple[Mark, ...] = ()


def window_steps(rows: Sequence[str], word: str) -> list[ScanStep]:
    """Narrates the places where the word could stand, without running any code of the student's."""
    steps = [ScanStep(f"A window as wide as {quoted(word)} slides along each row.", ACTIVE)]
    places = max(len(rows[0]) - len(word) + 1, 0)
    for number in range(min(len(rows) * places, MOST_LOOKS // 2)):
        row, col = divmod(number, places)
        window = range(col, col + len(word))
        for way, cols in (("forwards", window), ("backwards", window[::-1])):
            seen = _letters(rows, row, cols)
            sentence = f"Read {way}, the window at {square_name((row, col))} is {quoted(seen)}"
            outcome, tone = ("a match", RIGHT) if seen == word else ("no match", SPENT)
            if seen == word == word[::-1] and way == "backwards":
                outcome = "the same place again, so it counts once"
            steps.append(ScanStep(f"{sentence}: {outcome}.", tone, row, cols))
    ending = "That was the last window: one more would stick out of the row."
    if not places:
        ending = f"{quoted(word)} is longer than the rows, so no window fits."
    elif len(rows) * places > MOST_LOOKS // 2:
        ending = f"Only the first {MOST_LOOKS // 2:,} windows are shown."
    return [*steps, ScanStep(ending, ACTIVE)]


@dataclass
class _Sighting:
    look: Look
    line: str
    # What each list among the function's variables held just before, by its id.
    lists: dict[int, tuple[Any, ...]]


@dataclass
class _Watcher:
    sightings: list[_Sighting] = field(default_factory=list)
    capped: bool = False
    result: object = None
    _code: object = None
    # Holding on to the lists keeps their ids apart.
    _lists: dict[int, object] = field(default_factory=dict)

    def run(self, function: Any, rows: Sequence[str], word: str) -> Any:
        self._code = getattr(inspect.unwrap(function), "__code__", None)
        watched = [Watched.of(text, n, range(len(text)), self._note) for n, text in enumerate(rows)]
        self.result = function(watched, word)
        return to_plain(self.result)

    def _note(self, look: Look) -> None:
        if len(self.sightings) == MOST_LOOKS:
            self.capped = True
            return
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_globals.get("__name__") == Watched.__module__:
            frame = frame.f_back
        line = linecache.getline(frame.f_code.co_filename, frame.f_lineno) if frame else ""
        while frame and frame.f_code is not self._code:
            frame = frame.f_back
        lists = {id(v): v for v in frame.f_locals.values() if type(v) is list} if frame else {}
        self._lists |= lists
        contents = {key: tuple(items[:_MOST_RESULTS]) for key, items in lists.items()}
        self.sightings.append(_Sighting(look, shortened(line.strip(), 120), contents))


def own_steps(code: Code, rows: Sequence[str], word: str) -> tuple[list[ScanStep], Problem | None]:
    """The first and last step are always there; between them, whatever could be observed."""
    watcher = _Watcher()
    result, problem = code.run(lambda function: watcher.run(function, rows, word))
    if not problem or problem.kind == "raised":
        # The replay must be of what the code does with ordinary strings.
        plain, plain_problem = code.run(lambda function: to_plain(function(list(rows), word)))
        if (repr(plain), bool(plain_problem)) != (repr(result), bool(problem)):
            watcher = _Watcher()
        result, problem = plain, plain_problem

    steps = [ScanStep(f"findHorizontal starts to look for {quoted(word)}.", ACTIVE)]
    reported: tuple[Any, ...] = ()
    previous = None
    for sighting in watcher.sightings:
        now = sighting.lists.get(id(watcher.result), reported)
        if len(now) > len(reported):
            steps.append(_added(rows, word, now, len(now) - len(reported)))
            previous = None
        reported, look = now, sighting.look
        if previous and (joined := _joined(previous, look)):
            look = joined
            steps.pop()
        sentence, tone = _describe(rows, look)
        marks = steps[-1].marks
        steps.append(ScanStep(sentence, tone, look.row, look.cols, sighting.line, marks))
        previous = look
    begun = len(steps) > 1
    ending = ScanStep(explain(problem, begun), WRONG) if problem else _returned(rows, word, result)
    if watcher.capped:
        note = f"Only the first {MOST_LOOKS:,} looks at the rows were recorded."
        ending = replace(ending, sentence=f"{note} {ending.sentence}")
    return [*steps, ending], problem


def _joined(before: Look, look: Look) -> Look | None:
    """One step for a read and what is then done with it, or for a run of letters looped over."""
    if before.row != look.row or before.wrapped or before.kind not in ("read", "loop"):
        return None
    if look.kind in ("compare", "search") and look.cols == before.cols:
        return look
    if before.kind == look.kind == "loop":
        stride = look.cols[0] - before.cols[-1]
        if abs(stride) == 1 and (len(before.cols) == 1 or before.cols.step == stride):
            return replace(look, cols=range(before.cols[0], look.cols[0] + stride, stride))
    return None


def _letters(rows: Sequence[str], row: int, cols: range) -> str:
    return "".join(rows[row][col] for col in cols)


def _describe(rows: Sequence[str], look: Look) -> tuple[str, Tone]:
    cols, seen = look.cols, quoted(_letters(rows, look.row, look.cols))
    place = f"row {look.row}"
    if cols:
        place += f", col {cols[0]}" if len(cols) == 1 else f", cols {cols[0]} to {cols[-1]}"
    if look.kind == "fail":
        return f"Asks for {look.detail} of {seen} in row {look.row}, which is past its end.", WRONG
    if look.kind == "loop":
        return f"Loops over {seen} ({place}).", ACTIVE
    if look.wrapped:
        sentence = f"{look.detail} is negative, so Python counts from the far end and reads"
        return f"{sentence} {seen} ({place}).", OPEN
    if look.kind == "read":
        return f"Reads {seen} with {look.detail} ({place}).", ACTIVE
    tone = RIGHT if look.success else SPENT
    if look.kind == "search":
        return f"In row {look.row}, {look.detail}.", tone
    outcome = "equal" if look.success else "not equal"
    return f"Compares {seen} ({place}) with {look.detail}: {outcome}.", tone


def _marks(rows: Sequence[str], word: str, matches: object) -> tuple[Mark, ...] | None:
    try:
        return tuple(marks_for(rows, matches, word))
    except TypeError:
        return None


def _added(rows: Sequence[str], word: str, results: tuple[Any, ...], new: int) -> ScanStep:
    marks = _marks(rows, word, results) or ()
    sentence = f"Adds {', '.join(map(reprlib.repr, results[-new:][:6]))} to its result"
    if any(mark.status == "false" for mark in marks[-new:]):
        return ScanStep(f"{sentence}, but {quoted(word)} is not there.", WRONG, marks=marks)
    return ScanStep(f"{sentence}.", RIGHT if marks else OPEN, marks=marks)


def _returned(rows: Sequence[str], word: str, result: object) -> ScanStep:
    sentence = f"findHorizontal returns {shortened(literal(result), 160)}"
    marks = _marks(rows, word, result) if isinstance(result, list) else None
    if marks is None:
        return ScanStep(f"{sentence}, but should return a list of (row, col) tuples.", WRONG)
    if false := [mark for mark in marks if mark.status == "false"]:
        where = square_name(false[0].first)
        return ScanStep(f"{sentence}, but {quoted(word)} is not at {where}.", WRONG, marks=marks)
    return ScanStep(f"{sentence}.", ACTIVE, marks=marks)
