"""The examples that checkFurther tries, simplest first, each with the hint for getting it wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..examples import TEST_PUZZLE


@dataclass(frozen=True)
class Case:
    args: tuple[Any, ...]
    expected: Any
    hint: str


class Named:
    """A function to pass to the student's code, shown in a report as it would be typed."""

    def __init__(self, code: str, function: Callable[..., Any]) -> None:
        self._code, self._function = code, function

    def __call__(self, *args: Any) -> Any:
        return self._function(*args)

    def __repr__(self) -> str:
        return self._code

    def __deepcopy__(self, memo: object) -> "Named":
        return self


ALWAYS = Named("lambda text: True", lambda text: True)
GRID = ["abc", "def", "ghi"]
_EDGE = "Stop when the next square is off the grid."
_WRAP = "Python reads index -1 as the last one, so test for the top and left edges yourself."
_SET = "Return a set, with each of them once."

CASES = {
    "lettersFrom": [
        Case((GRID, 0, 0, "right", 2), "ab", "Begin with the letter at (row, col) itself."),
        Case((GRID, 0, 1, "down", 3), "beh", "A step is (change in row, change in column)."),
        Case((GRID, 0, 0, "down-right", 3), "aei", "Both row and col change at each step."),
        Case((GRID, 2, 0, "up-right", 3), "gec", "Row 0 and column 0 are on the grid."),
        Case((GRID, 1, 1, "down-right", 3), "ei", _EDGE),
        Case((GRID, 0, 1, "right", 3), "bc", _EDGE),
        Case((GRID, 1, 1, "up", 3), "eb", _WRAP),
        Case((GRID, 1, 0, "left", 2), "d", _WRAP),
        Case((["abcd", "efgh"], 0, 2, "down-right", 4), "ch", "A grid need not be square."),
        Case((["ab", "cd", "ef"], 0, 1, "down", 4), "bdf", "A grid need not be square."),
    ],
    "findAnywhere": [
        Case((GRID, "abc"), [(0, 0, "right")], "A match is a tuple of row, column and name."),
        Case((GRID, "abd"), [], "With no match, return an empty list."),
        Case((GRID, "fed"), [(1, 2, "left")], "Report the square of the word's first letter."),
        Case((GRID, "iea"), [(2, 2, "up-left")], "Try every square, and every direction."),
        Case(
            (["aba", "b--"], "ab"),
            [(0, 0, "right"), (0, 0, "down"), (0, 2, "left")],
            "Keep looking after a match: there may be more, even from the same square.",
        ),
        Case((TEST_PUZZLE, "cs111"), [(9, 7, "up-right")], "A grid need not be square."),
    ],
    "prefixesOf": [
        Case(({"TEA"},), {"T", "TE", "TEA"}, "Go from the first letter alone to the whole word."),
        Case(({"TEA", "TO"},), {"T", "TE", "TEA", "TO"}, _SET),
        Case((set(),), set(), "No words have no prefixes."),
    ],
    "allWords": [
        Case((["A"], {"A", "B"}, ALWAYS), {"A"}, "One square is a path too. Return a set."),
        Case((["AB", "CD"], {"AD", "CB", "DA"}, ALWAYS), {"AD", "CB", "DA"}, "Try diagonals too."),
        Case((["ABC"], {"AB", "AC", "CA"}, ALWAYS), {"AB"}, "The edges do not join up."),
        Case((["A", "B", "C"], {"CB", "AC"}, ALWAYS), {"CB"}, "The edges do not join up."),
        Case((["AB"], {"AB", "ABA"}, ALWAYS), {"AB"}, "No square is used twice."),
        Case(
            (["TE", "MA"], {"TEA", "TEAM", "MEAT", "TAME", "TEEM"}, ALWAYS),
            {"TEA", "TEAM", "MEAT", "TAME"},
            "Go on after finding a word, and free each square again when you retreat.",
        ),
        Case(
            (
                ["TE", "MA"],
                {"AT", "TEA"},
                Named("lambda text: len(text) < 2", lambda t: len(t) < 2),
            ),
            {"AT"},
            "Look the text up first. Then go further only if keepGoing says so.",
        ),
    ],
    "score": [
        Case((set(),), 0, "No words earn no points."),
        Case(({"AT"},), 0, "Words of fewer than three letters earn nothing."),
        Case(({"TEA", "TEAM"},), 2, "Words of three or four letters earn 1 each."),
        Case(({"STEAM"},), 2, "Five letters earn 2."),
        Case(({"KETTLE"},), 3, "Six letters earn 3."),
        Case(({"TEAPOTS"},), 5, "Seven letters earn 5."),
        Case(({"INFUSION", "PEPPERMINT"},), 22, "Eight letters or more earn 11."),
    ],
}
