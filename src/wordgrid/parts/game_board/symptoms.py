"""Part E1: the misconceptions of backtracking, and how each shows in a returned path."""

from ...checking.causes import PRINTS_INSTEAD
from ...checking.part import Symptom, symptom
from .hints import STRAYS
from .signs import (
    FREED_SQUARE,
    NEXT_NEIGHBOUR,
    NEXT_START,
    avoids_used_columns,
    fault,
    has_fault,
    has_strays,
    index_error,
    lost_squares,
    misses,
    not_found,
    rows_of,
    steps_off_board,
    wraps,
)

SYMPTOMS = (
    Symptom(
        PRINTS_INSTEAD,
        lambda t: not_found(t) and (not t.expected or "[(" in t.outcome.printed[-200:]),
        always=True,
    ),
    symptom(
        "not-a-path",
        "the result is not a path",
        "isWord tells present words from absent ones, but its result names no squares. The path "
        "collects (row, col) positions, and formatPath turns them into the result.",
        lambda t: not_found(t) and bool(t.outcome.value) == bool(t.expected),
        always=True,
    ),
    symptom(
        "never-found",
        "never finds a word",
        "No word is found, not even one letter. Replay this call: does findPath answer True on "
        "the last letter's square, and what does isWord do with that answer?",
        not_found,
        always=True,
    ),
    symptom(
        "no-base-case",
        "goes on after the word is finished",
        "Your code asks for a letter of the word when none is left. The recursion needs a base "
        "case, tested before that, for the moment when the word is complete.",
        lambda t: index_error(t, "string"),
        allow=not_found,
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
    Symptom(STRAYS, has_strays, allow=not_found),
    symptom(
        "pops-too-much",
        "squares are taken off too often",
        "Squares that belong on the path have been taken off. A call removes only its own square, "
        "once, and only after all of its neighbours have failed.",
        # A word that is shortened by value, and not by position, loses squares as well.
        lambda t: lost_squares(t) and "repeated letter" not in t.case.skills,
        allow=lambda t: lost_squares(t) or t.case.concept in ("noReuse", "deadEnds"),
    ),
    symptom(
        "square-reused",
        "a square is used twice",
        "The path uses a square twice. Before you step on a square, check it against the whole "
        "path so far, written the same way; backing out must free only the square you leave.",
        lambda t: has_fault(t, "reused"),
    ),
    symptom(
        "wrong-undo",
        "the path is wrong after a choice",
        "Paths come out wrong only when the search has a choice of squares. A square goes on the "
        "path only if it holds the very next letter, and a call that fails takes off exactly the "
        "square that it put on, which is the last one.",
        lambda t: t.expected and fault(t) and t.case.concept == "deadEnds",
    ),
    symptom(
        "succeeds-too-early",
        "success before the word is complete",
        "You report success before the whole word is spelt. A matching square is not enough: the "
        "answer is yes only if it is the last letter, or a neighbour can finish the word.",
        lambda t: has_fault(t, "too short"),
    ),
    symptom(
        "letter-unchecked",
        "a letter is never compared",
        "A square is accepted although it holds the wrong letter. Every letter of the word, the "
        "first and the last included, must be compared with its square.",
        lambda t: has_fault(t, "wrong letter") and len(t.answer) == len(t.args[0]),
        allow=lambda t: t.outcome.problem,
    ),
    symptom(
        "not-a-neighbour",
        "steps to a square that is not a neighbour",
        "The path jumps. The next square must touch the current one: at most one row and one "
        "column away.",
        lambda t: has_fault(t, "jump"),
    ),
    symptom(
        "shared-list",
        "one mark blocks a whole column",
        "A word is missed whenever its path has two squares in one column. Multiplying a list of "
        "lists repeats the same inner list, so a mark in one row shows in every row.",
        avoids_used_columns,
        predicts=True,
    ),
    symptom(
        "first-start-only",
        "only one starting square is tried",
        "The first letter is on the board more than once, and your search gives up when one of "
        "those squares leads nowhere. Each of them needs its own try, with an empty path.",
        misses(NEXT_START),
    ),
    symptom(
        "never-unmarks",
        "squares stay marked after a dead end",
        "The right path needs a square that your search first tried on a dead end. When you back "
        "out of a square, undo everything that marked it as used.",
        misses(FREED_SQUARE),
    ),
    symptom(
        "commits-to-first",
        "gives up after the first choice",
        "Two neighbours hold the next letter, and your search gives up when the first leads "
        "nowhere. One success is enough to say yes, but say no only after trying them all.",
        misses(NEXT_NEIGHBOUR, FREED_SQUARE),
    ),
)
