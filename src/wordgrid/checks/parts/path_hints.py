"""Part E1: the misconceptions of backtracking, and how each shows in a returned path."""

import functools
from collections.abc import Callable
from typing import Any

from ...board import Board
from ...paths import PathFault, Square, path_fault, read_squares
from ..causes import PRINTS_INSTEAD
from ..model import Cause, Habit, Skill, Symptom, Trial, raised, symptom

# The path of an answer that says only that the word is there.
UNSAID = (-1, -(10**9))
STEPS = {
    (-1, 0): "up",
    (1, 0): "down",
    (0, -1): "left",
    (0, 1): "right",
    (-1, -1): "up-left",
    (-1, 1): "up-right",
    (1, -1): "down-left",
    (1, 1): "down-right",
}
# Tags of the dead-end cases: what a search has to get right after its wrong first choice.
NEXT_START, NEXT_NEIGHBOUR, FREED_SQUARE = "next start", "next neighbour", "freed square"


@functools.cache
def _rolled(seed: int) -> list[str]:
    return ["".join(row) for row in Board(seed).board]


def rows_of(trial: Trial) -> list[str]:
    board = trial.case.call.board
    return _rolled(board) if isinstance(board, int) else list(board or ())


def fault(trial: Trial) -> PathFault | None:
    return path_fault(rows_of(trial), trial.args[0], trial.answer) if trial.answer else None


def _is(trial: Trial, kind: str) -> bool:
    found = fault(trial)
    return found is not None and found.kind == kind


def _not_found(trial: Trial) -> bool:
    return bool(trial.answer == [])


def _not_found_or_off(trial: Trial) -> bool:
    return _not_found(trial) or steps_off_board(trial)


def _index_error(trial: Trial, of: str) -> bool:
    problem = trial.outcome.problem
    return raised(trial, "IndexError") and problem is not None and problem.message.startswith(of)


def steps_off_board(trial: Trial) -> bool:
    return _index_error(trial, "list") and "pop" not in str(trial.outcome.problem)


def wraps(trial: Trial) -> bool:
    found = fault(trial)
    if not found or trial.answer == [UNSAID] or has_strays(trial):
        return False
    if found.kind != "jump":
        return found.kind == "off board" and min(trial.answer[found.step]) < 0
    rows = rows_of(trial)
    (row, col), (next_row, next_col) = trial.answer[found.step - 1 : found.step + 1]
    height, width = len(rows), len(rows[0])
    return any(
        (next_row, next_col)
        in (
            ((row + down) % height, (col + right) % width),
            divmod((row + down) * width + col + right, width),
        )
        for down, right in STEPS
    )


def _wanted(trial: Trial) -> list[Square]:
    return read_squares(trial.expected or "")


def has_strays(trial: Trial) -> bool:
    """Whether the path is the right one, with other squares in between."""
    squares = iter(trial.answer or ())
    wanted = _wanted(trial)
    return 0 < len(wanted) < len(trial.answer or ()) and all(s in squares for s in wanted)


def _mended_if(spoilt: Callable[[Trial], object]) -> Callable[[Trial], Any]:
    return lambda trial: _wanted(trial) if trial.expected and spoilt(trial) else trial.answer


def _lacks(cut: slice) -> Callable[[Trial], Any]:
    def undo(trial: Trial) -> Any:
        if not str(trial.outcome.value).startswith("["):
            return trial.answer
        # Here even an empty path says that the word was found.
        return (_wanted(trial) or [UNSAID]) if trial.answer == _wanted(trial)[cut] else trial.answer

    return undo


def _misses(*tags: str) -> Callable[[Trial], bool]:
    return lambda trial: _not_found(trial) and not trial.case.skills.isdisjoint(tags)


def _cause(name: str, label: str, *hint: str) -> Cause:
    return Cause(name, label, " ".join(hint))


GENERAL = Cause(
    "wrong-path",
    "wrong answer",
    "Replay this board and word with replayBacktracking, and look for the first step where your "
    "search does something that you would not do by hand.",
    specific=False,
)
CHANGES_BOARD = Cause(
    "changes-board",
    "changes the board",
    "After isWord, the board's letters are not as they were. If you mark squares on the board "
    "itself, each mark has to be undone, also on the way back from a success.",
)
PRINTS = Cause(
    "leftover-print",
    "isWord prints",
    "isWord, or a method that it calls, prints something. It should only return its answer: take "
    "out any print left from debugging.",
)
NOT_NONE = Cause(
    "absent-not-none",
    "an absent word does not give None",
    "When the word is not on the board, isWord returns None itself: not False, a message or an "
    "empty path.",
)
PATH_FORMAT = Cause(
    "path-format",
    "path not written as formatPath does",
    "The squares are right, but isWord returns them as a string, spaced exactly as shown. The "
    "given formatPath writes it for you.",
)
STRAYS = Cause(
    "no-pop",
    "dead ends stay on the path",
    "The path still holds squares that led nowhere. A call that fails must take its own square "
    "off the very list that it was given; giving the name a new, shorter list changes nothing "
    "for the caller.",
)
INCOMPLETE = Cause(
    "square-left-off",
    "a square is missing from the path",
    "The word is found, but its first or last square is not on the path. Every square that "
    "matches goes on the path, before you report success.",
)
ONE_LINE = Cause(
    "gives-up-early",
    "not every start is tried",
    "Words are found only when they start in the {}. You can say that a word is absent only "
    "after every square was tried: look at the indentation of that return.",
)
NO_SECOND = Cause(
    "never-goes-on",
    "only one-letter words are found",
    "One letter works, and nothing longer. After a match, the neighbours must be asked about the "
    "rest of the word, and when one of them says yes, that answer must be returned.",
)
NO_SINGLE = Cause(
    "one-letter-missed",
    "one-letter words missed",
    "Longer words are found, but not a single letter. It is a word too, with a path of one square.",
)
DIRECTION = Cause(
    "direction-missing",
    "a neighbour is never tried",
    "Your search never steps {}. List the neighbours that your code really tries: there are "
    "eight, a range stops one short of its end, and a failed neighbour must not end the loop.",
)
EDGE = Cause(
    "edge-missed",
    "squares at an edge missed",
    "A word is missed whenever its path {}. Check your bounds: row 0 and column 0 are on the "
    "board, and so are the last row and the last column.",
)
SIZE = Cause(
    "board-size",
    "wrong board size",
    "Part of a larger or oblong board is out of reach. Boards come in any size: rows go up to "
    "numRows, and columns up to numCols.",
)
NO_THIRD = Cause(
    "two-letters-only",
    "nothing longer than two letters is found",
    "Two letters work, and three do not. Each call deals with one letter and hands on all the "
    "rest, from its own square; a yes must come back through every waiting call.",
)
BOXED_IN = Cause(
    "needs-free-neighbour",
    "success needs one more square",
    "The word is missed when its last square has no free neighbour. Your search notices that it "
    "has finished only after one more step; it is finished as soon as the last letter matches.",
)
LETTERS_MARKED = Cause(
    "letters-not-squares",
    "a letter cannot be used twice",
    "A word with the same letter twice is never found. It is a square that may not be used "
    "twice, so remember positions, not letters.",
)
CASE = Cause(
    "case-sensitive",
    "small letters not found",
    "The word is found in capitals only. The board is in capitals, so convert the word first; "
    "a string method gives back a new string, and leaves the old one as it was.",
)
_EDGES = ("top row", "left edge", "bottom row", "right edge")

SKILLS = (
    Skill("first row", "oneLetter", ONE_LINE, _not_found),
    Skill("first column", "oneLetter", ONE_LINE, _not_found),
    Skill("one letter", "oneLetter", NO_SINGLE, _not_found),
    Skill("a second letter", "twoLetters", NO_SECOND, _not_found),
    *(Skill(step, "twoLetters", DIRECTION, _not_found) for step in STEPS.values()),
    Skill("a third letter", "longWords", NO_THIRD, _not_found),
    *(Skill(f"starts on the {edge}", "edges", EDGE, _not_found) for edge in _EDGES),
    *(Skill(f"steps on to the {edge}", "edges", EDGE, _not_found) for edge in _EDGES),
    Skill("beyond the square", "edges", SIZE, _not_found_or_off),
    Skill("beyond 4×4", "edges", SIZE, _not_found_or_off),
    Skill("boxed in", "edges", BOXED_IN, _not_found),
    Skill("crossing", "longWords", GENERAL),
    Skill("repeated letter", "noReuse", LETTERS_MARKED, _not_found),
    Skill("small letters", "anyCase", CASE, _not_found),
)

HABITS = (
    Habit(
        _cause(
            "row-col-swapped",
            "row and column swapped",
            "The word is found, but its squares are written as (col, row). The row comes first.",
        ),
        ("format",),
        lambda trial: [(row, col) for col, row in trial.answer],
    ),
    Habit(
        _cause(
            "path-reversed",
            "path in reverse",
            "The path runs from the last letter to the first. Put each square on it on the way",
            "into the recursion, not on the way back.",
        ),
        ("format",),
        lambda trial: trial.answer[::-1],
    ),
    Habit(
        _cause(
            "true-not-path",
            "returns True, not the path",
            "isWord says whether the word is there, but it has to say where. findPath answers",
            "yes or no; isWord turns the squares that it collected into the result.",
        ),
        ("longWords", "format"),
        _mended_if(lambda trial: trial.answer == [UNSAID]),
    ),
    Habit(
        _cause(
            "path-lost",
            "the path comes back empty",
            "The word is found, but the path that you return is empty. Squares must go on the",
            "list that isWord holds, not on a copy, and stay there when the search succeeds.",
        ),
        ("longWords", "format"),
        _lacks(slice(0)),
    ),
    Habit(INCOMPLETE, ("oneLetter", "format"), _lacks(slice(-1))),
    Habit(INCOMPLETE, ("oneLetter", "format"), _lacks(slice(1, None))),
    Habit(STRAYS, ("deadEnds",), _mended_if(has_strays)),
)

SYMPTOMS = (
    Symptom(
        PRINTS_INSTEAD,
        lambda t: _not_found(t) and (not t.expected or "[(" in t.outcome.printed[-200:]),
        always=True,
    ),
    symptom(
        "never-found",
        "never finds a word",
        "No word is ever found, not even one letter. Does findPath return True when the last "
        "letter matches, does isWord return the path then, and do you compare capitals with "
        "capitals?",
        _not_found,
        always=True,
    ),
    symptom(
        "no-base-case",
        "goes on after the word is finished",
        "Your code asks for a letter of the word when none is left. The recursion needs a base "
        "case, tested before that, for the moment when the word is complete.",
        lambda t: _index_error(t, "string"),
        allow=_not_found,
    ),
    symptom(
        "wraps-around",
        "wraps round the edge",
        "The path leaves the board and comes back on the other side. Python takes a negative "
        "index from the far end without complaint, so rule out such squares yourself.",
        wraps,
        allow=lambda t: steps_off_board(t) and min(len(rows_of(t)), len(rows_of(t)[0])) < 3,
    ),
    symptom(
        "off-the-board",
        "steps off the board",
        "Your code looks at a square that is not there. Before you read a letter, test that its "
        "row is at least 0 and less than numRows, and likewise its column with numCols.",
        steps_off_board,
        allow=wraps,
    ),
    Symptom(STRAYS, has_strays, allow=_not_found),
    symptom(
        "square-reused",
        "a square is used twice",
        "The path uses a square twice. Before you step on a square, check it against the whole "
        "path so far, written the same way; backing out must free only the square you leave.",
        lambda t: _is(t, "reused"),
    ),
    symptom(
        "wrong-undo",
        "the path is wrong after a dead end",
        "Paths come out wrong only when the search has to back up. A call that fails must take "
        "off exactly the square that it put on, which is the last one, and no other.",
        lambda t: t.expected and fault(t) and t.case.concept == "deadEnds",
    ),
    symptom(
        "succeeds-too-early",
        "success before the word is complete",
        "You report success before the whole word is spelt. A matching square is not enough: the "
        "answer is yes only if it is the last letter, or a neighbour can finish the word.",
        lambda t: _is(t, "too short"),
    ),
    symptom(
        "letter-unchecked",
        "a letter is never compared",
        "A square is accepted although it holds the wrong letter. Every letter of the word, the "
        "first and the last included, must be compared with its square.",
        lambda t: _is(t, "wrong letter"),
    ),
    symptom(
        "not-a-neighbour",
        "steps to a square that is not a neighbour",
        "The path jumps. The next square must touch the current one: at most one row and one "
        "column away.",
        lambda t: _is(t, "jump"),
    ),
    symptom(
        "first-start-only",
        "only one starting square is tried",
        "The first letter is on the board more than once, and your search gives up when one of "
        "those squares leads nowhere. Each of them needs its own try, with an empty path.",
        _misses(NEXT_START),
    ),
    symptom(
        "never-unmarks",
        "squares stay marked after a dead end",
        "The right path needs a square that your search first tried on a dead end. When you back "
        "out of a square, undo everything that marked it as used.",
        _misses(FREED_SQUARE),
    ),
    symptom(
        "commits-to-first",
        "gives up after the first choice",
        "Two neighbours hold the next letter, and your search gives up when the first leads "
        "nowhere. One success is enough to say yes, but say no only after trying them all.",
        _misses(NEXT_NEIGHBOUR, FREED_SQUARE),
    ),
)
