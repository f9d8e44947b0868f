"""The examples that checkFurther tries, simplest first, each with the hint for getting it wrong."""

from collections.abc import Callable
from typing import Any

from ..puzzles.examples import TEST_PUZZLE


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
_FREE = "Free each square again when you retreat from it: another path may need it."
_SET = "Return a set, with each of them once."

# The arguments, the expected result and the hint.
CASES: dict[str, list[tuple[tuple[Any, ...], Any, str]]] = {
    "lettersFrom": [
        ((GRID, 0, 0, "right", 2), "ab", "Begin with the letter at (row, col) itself."),
        ((GRID, 0, 1, "down", 3), "beh", "A step is (change in row, change in column)."),
        ((GRID, 0, 0, "down-right", 3), "aei", "Both row and col change at each step."),
        ((GRID, 2, 0, "up-right", 3), "gec", "Row 0 and column 0 are on the grid."),
        ((GRID, 1, 1, "down-right", 3), "ei", _EDGE),
        ((GRID, 0, 1, "right", 3), "bc", _EDGE),
        ((GRID, 1, 1, "up", 3), "eb", _WRAP),
        ((GRID, 1, 0, "left", 2), "d", _WRAP),
        ((["abcd", "efgh"], 0, 2, "down-right", 4), "ch", "A grid need not be square."),
        ((["ab", "cd", "ef"], 0, 1, "down", 4), "bdf", "A grid need not be square."),
    ],
    "findAnywhere": [
        ((GRID, "abc"), [(0, 0, "right")], "A match is a tuple of row, column and name."),
        ((GRID, "abd"), [], "With no match, return an empty list."),
        ((GRID, "fed"), [(1, 2, "left")], "Report the square of the word's first letter."),
        ((GRID, "iea"), [(2, 2, "up-left")], "Try every square, and every direction."),
        (
            (["aba", "b--"], "ab"),
            [(0, 0, "right"), (0, 0, "down"), (0, 2, "left")],
            "Keep looking after a match: there may be more, even from the same square.",
        ),
        ((TEST_PUZZLE, "cs111"), [(9, 7, "up-right")], "A grid need not be square."),
    ],
    "prefixesOf": [
        (({"TEA"},), {"T", "TE", "TEA"}, "Go from the first letter alone to the whole word."),
        (({"TEA", "TO"},), {"T", "TE", "TEA", "TO"}, _SET),
        ((set(),), set(), "No words have no prefixes."),
    ],
    "allWords": [
        ((["A"], {"A", "B"}, ALWAYS), {"A"}, "One square is a path too. Return a set."),
        ((["AB"], {"AB"}, ALWAYS), {"AB"}, "Step on to the neighbours, and add their letters."),
        ((["A", "B"], {"AB"}, ALWAYS), {"AB"}, "The square below is a neighbour too."),
        ((["AB", "CD"], {"ABD", "ACD"}, ALWAYS), {"ABD", "ACD"}, _FREE),
        ((["AB", "CD"], {"AD", "CB", "DA"}, ALWAYS), {"AD", "CB", "DA"}, "Try diagonals too."),
        ((["ABC"], {"AB", "AC", "CA"}, ALWAYS), {"AB"}, "The edges do not join up."),
        ((["A", "B", "C"], {"CB", "AC"}, ALWAYS), {"CB"}, "The edges do not join up."),
        ((["AB"], {"AB", "ABA"}, ALWAYS), {"AB"}, "No square is used twice."),
        (
            (["TE", "MA"], {"TEA", "TEAM", "MEAT", "TAME", "TEEM"}, ALWAYS),
            {"TEA", "TEAM", "MEAT", "TAME"},
            "Go on after finding a word: it may be the start of a longer one.",
        ),
        (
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
        ((set(),), 0, "No words earn no points."),
        (({"AT"},), 0, "Words of fewer than three letters earn nothing."),
        (({"TEA", "TEAM"},), 2, "Words of three or four letters earn 1 each."),
        (({"STEAM"},), 2, "Five letters earn 2."),
        (({"KETTLE"},), 3, "Six letters earn 3."),
        (({"TEAPOTS"},), 5, "Seven letters earn 5."),
        (({"INFUSION", "PEPPERMINT"},), 22, "Eight letters or more earn 11."),
    ],
}
