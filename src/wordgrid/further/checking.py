"""Checks the exercises, and lets the notebook run to its end before they are done."""

import contextlib
import random
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from string import ascii_uppercase
from typing import Any

from ..checks.bench import Call, literal
from ..checks.local import LocalBench
from .cases import CASES, Named


class _Failed(Exception):
    """The message is the whole report."""


class _Trial:
    """Calls one of the student's functions, and remembers the last call for the report."""

    def __init__(self, name: str, namespace: dict[str, Any]) -> None:
        self.name, self._bench = name, LocalBench(namespace)
        self._call, self._value = Call(name, ()), None

    def __call__(self, *args: Any) -> Any:
        self._call = Call(self.name, args)
        [outcome] = self._bench.run(self.name, [self._call])
        if problem := outcome.problem:
            if problem.kind in ("missing", "unattempted"):
                raise _Failed(f"○ {problem.message}")
            what = f"{problem.exception}: " if problem.exception else ""
            raise self._failure(problem=what + problem.message, line=problem.line)
        self._value = outcome.value
        self.require(not outcome.changed, "It changed the list that it was given. Work on a copy.")
        return outcome.value

    def require(self, right: bool, hint: str, expected: str = "") -> None:
        if not right:
            hint = "It returned None. Is a return missing?" if self._value is None else hint
            raise self._failure(expected=expected, returned=_shown(self._value), hint=hint)

    def _failure(self, **lines: str) -> _Failed:
        details = {"call": self._call.code()} | lines
        report = [f"  {label + ':':<10}{text}" for label, text in details.items() if text]
        return _Failed("\n".join([f"✕ {self.name} is not right yet.", *report]))


def _shown(value: object) -> str:
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(map(literal, value)))[:500] + "}"
    return literal(value)[:500]


def checkFurther(name: str) -> None:
    """Tries your function on some examples, and shows the first that goes wrong."""
    if name not in _EXERCISES:
        raise ValueError(
            f"checkFurther needs one of these names: {', '.join(map(repr, _EXERCISES))}."
        )
    trial = _Trial(name, sys._getframe(1).f_globals)
    state = random.getstate()
    random.seed(0)
    try:
        for case in CASES.get(name, []):
            trial.require(_same(trial(*case.args), case.expected), case.hint, _shown(case.expected))
        if name in _PROPERTIES:
            _PROPERTIES[name](trial)
    except _Failed as failure:
        print(failure)
    else:
        print(f"✓ {name} passes its checks.")
    finally:
        random.setstate(state)


def _same(value: object, expected: object) -> bool:
    if isinstance(value, list) and isinstance(expected, list):
        return Counter(map(repr, value)) == Counter(map(repr, expected))
    return value == expected


def _asks_once_per_path(allWords: _Trial) -> None:
    asked: list[str] = []

    def keep_going(text: str) -> bool:
        asked.append(text)
        return True

    allWords(["AB"], set(), Named("lambda text: print(text) or True", keep_going))
    allWords.require(
        _same(asked, ["A", "AB", "B", "BA"]),
        f"Ask keepGoing once for each path: A, AB, B and BA. It was asked about {_shown(asked)}.",
    )


def _changes_one_square(mutate: _Trial) -> None:
    rows = ["ABC", "DEF"]
    squares, letters = set(), set()
    for _ in range(150):
        new = mutate(rows)
        mutate.require(
            isinstance(new, list) and [isinstance(r, str) and len(r) for r in new] == [3, 3],
            "Return a list of strings, of the same shape as the old board.",
        )
        pairs = enumerate(zip("".join(rows), "".join(new), strict=True))
        changes = [(square, after) for square, (before, after) in pairs if before != after]
        mutate.require(len(changes) <= 1, "Change just one square.")
        for square, letter in changes:
            mutate.require(letter in ascii_uppercase, "The new letter is a capital, from A to Z.")
            squares.add(square)
            letters.add(letter)
    mutate.require(len(squares) == 6, "In 150 calls, some square never changed. Choose from all.")
    mutate.require(len(letters) > 5, "Choose the new letter at random too.")


def _climbs(climb: _Trial) -> None:
    def run(value: Named, steps: int) -> tuple[list[str], list[int]]:
        result = climb(["BB", "BB"], value, steps)
        climb.require(
            isinstance(result, tuple | list) and [type(part) for part in result] == [list, list],
            "Return two things: the final board, and the list of scores.",
        )
        rows, history = result
        climb.require(
            all(isinstance(row, str) for row in rows)
            and all(isinstance(entry, int | float) for entry in history),
            "The board comes first, and the list of scores second.",
        )
        climb.require(
            len(history) == steps + 1 and history[0] == 0,
            "The list holds the starting board's score, then one more for every step.",
        )
        climb.require(
            all(earlier <= later for earlier, later in pairwise(history)),
            "Never move to a worse board, and record the score of the board that you keep.",
        )
        climb.require(history[-1] == value(rows), "The last score belongs to the board returned.")
        return rows, history

    not_b = Named('lambda rows: 4 - "".join(rows).count("B")', lambda r: 4 - "".join(r).count("B"))
    run(not_b, 2)
    _, history = run(not_b, 200)
    climb.require(history[-1] == 4, "Each step starts from the board that you kept last.")
    flat = Named("lambda rows: 0", lambda rows: 0)
    climb.require(run(flat, 50)[0] != ["BB", "BB"], "Keep a board that is just as good, too.")
    peak = Named(
        'lambda rows: "".join(rows).count("B") - 4', lambda rows: "".join(rows).count("B") - 4
    )
    climb.require(run(peak, 20)[0] == ["BB", "BB"], "Throw a worse board away.")


_PROPERTIES: dict[str, Callable[[_Trial], None]] = {
    "allWords": _asks_once_per_path,
    "mutate": _changes_one_square,
    "climb": _climbs,
}
_EXERCISES = list(dict.fromkeys([*CASES, *_PROPERTIES]))


@contextlib.contextmanager
def whenReady() -> Iterator[None]:
    """`with whenReady():` skips the rest of its block on reaching a function not yet written."""
    try:
        yield
    except NotImplementedError as error:
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        print(f"○ This cell is waiting for {frame.f_code.co_name}.")
