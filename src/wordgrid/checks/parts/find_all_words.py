"""Part E2: judges the printed board and word lines. Blank lines and line-end spaces are free."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ...board import Board
from ...paths import Square, formatPath, path_fault, read_squares
from ..bench import Call
from ..model import Cause, Part, Skill, Symptom, Trial, raised, shorten, symptom

_TOKEN = re.compile(r"(?P<path>(?:\[?[(\[] ?-?\d{1,3}, ?-?\d{1,3}[)\]],? ?)+)|no path|[A-Za-z]+")
_NOT_THERE = ("NONE", "FALSE", "NO PATH", "NOT")
_PLAIN = set("0123456789 :-=>,()[]'\"\t")
MAX_EXTRA_LINES = 4

Reported = list[tuple[str, list[Square]]]

NO_BOARD = Cause(
    "no-board",
    "board not printed as given",
    "The output does not show the board for this seed as print shows a board. Make the board "
    "from the seed that you are given, and print the board object itself.",
)
BOARD_PLACE = Cause(
    "board-misplaced",
    "board not printed once, first",
    "The board is printed exactly once, before any word, and also when no word is found.",
)
SMALL_LETTERS = Cause(
    "not-upper-case",
    "word not in capitals",
    "Each word is printed in capitals, however the file has it.",
)
LINE_FORMAT = Cause(
    "line-format",
    "line is not WORD: path",
    "Each line is the word, a colon, one space and the path as isWord returns it. Note that "
    "print puts a space between values, and that a line from a file ends in a newline.",
)
EXTRA_LINES = Cause(
    "extra-lines",
    "prints other lines too",
    "Only the board and the words that are on it are printed: no heading, count or debugging.",
)
NEWLINE = Cause(
    "newline-kept",
    "newline left on each word",
    "A word is found only when no line end follows it. A line that is read from a file keeps "
    "its newline character, and that is not on any board.",
)
ONE_WORD = Cause(
    "one-word-only",
    "only one word is printed",
    "You print one word where there are several. Look at the indentation, and for a return or "
    "break that ends the loop over the file.",
)
FIRST_LINE = Cause(
    "first-line-skipped",
    "first line skipped",
    "The file's first word is never looked up. The file has no heading, and a line that is read "
    "before the loop does not come round again.",
)
SHORT = Cause(
    "short-words-skipped",
    "short words skipped",
    "Short words are left out. There is no minimum length here: even one letter is a word.",
)
STOPS_AT_ABSENT = Cause(
    "stops-at-absent",
    "stops at an absent word",
    "After a word that is not on the board, the rest of the file is lost. Just go on to the next.",
)
STOPS_AT_BLANK = Cause(
    "stops-at-blank",
    "stops at a blank line",
    "The words after a blank line are lost. A blank line is skipped; it is not the file's end.",
)
LAST_LINE = Cause(
    "last-line-cut",
    "last line mishandled",
    "The last line of this file has no newline, and its word is lost or cut short. Take off a "
    "line's end only when it is white space.",
)
CASE = Cause(
    "case-sensitive",
    "words in small letters missed",
    "Words that the file has in small letters are missed. They count just the same.",
)


@functools.lru_cache(maxsize=256)
def _board(seed: int) -> Board:
    return Board(seed)


@functools.lru_cache(maxsize=256)
def _board_lines(seed: int) -> list[str]:
    return str(_board(seed)).splitlines()


def _lines(trial: Trial) -> list[str]:
    return [line.rstrip() for line in trial.outcome.printed.split("\n") if line.strip()]


def _listed(trial: Trial) -> list[str]:
    return list(trial.args[1].text.upper().split())


def _words(reported: Sequence[tuple[str, Any]] | None) -> list[str]:
    return [word for word, _ in reported or ()]


def _reported(trial: Trial, text: str) -> Reported:
    """Each path in the text with the word before it; a word said to be absent has no squares."""
    listed, word, found = set(_listed(trial)), "", []
    rows = _board(trial.args[0]).board
    for token in _TOKEN.finditer(text):
        upper = token[0].upper()
        if token["path"]:
            squares = read_squares(upper)
            spelt = "".join(rows[r][c] for r, c in squares if 0 <= r < 4 and 0 <= c < 4)
            found.append((word or spelt, squares))
            word = ""
        elif upper in listed:
            word = upper
        elif word and upper in _NOT_THERE:
            found.append((word, []))
            word = ""
    return found


def _only_missed(trial: Trial) -> bool:
    return trial.answer is not None and set(_words(trial.answer)) <= set(_words(trial.expected))


def _reports_absent(trial: Trial) -> bool:
    return any(not squares for _, squares in trial.answer or ())


def _is_reordered(trial: Trial) -> bool:
    yours, wanted = _words(trial.answer), _words(trial.expected)
    return yours != wanted and sorted(yours) == sorted(wanted)


class FindAllWords(Part):
    name = "findAllWords"
    title = "Part E2"
    concepts = ("board", "words", "fileLines", "format")
    aspects = ("board", "format")
    prints = True
    confusing = frozenset(["up to 2 letters", "no last newline"])
    helpers = ("GameBoard",)
    general = Cause(
        "wrong-words",
        "wrong words",
        "There should be one line, with its path, for each word of the file that is on the board. "
        "Print the repr of each word just before you look it up, and what isWord answers.",
        specific=False,
    )
    skills = (
        Skill("newline", "words", NEWLINE, _only_missed),
        Skill("first line", "words", FIRST_LINE, _only_missed),
        Skill("several", "words", ONE_WORD, _only_missed),
        *(Skill(f"up to {length} letters", "words", SHORT, _only_missed) for length in (3, 2, 1)),
        Skill("after an absent word", "words", STOPS_AT_ABSENT, _only_missed),
        Skill("absent word", "words", general),
        Skill("after a blank line", "fileLines", STOPS_AT_BLANK, _only_missed),
        Skill("blank line", "fileLines", general),
        Skill("no last newline", "fileLines", LAST_LINE),
        Skill("small letters", "fileLines", CASE, _only_missed),
    )
    symptoms = (
        symptom(
            "returns-instead",
            "returns instead of printing",
            "findAllWords returns a value and prints no words. This function has to print them.",
            lambda t: t.answer == [] and (t.outcome.value or not t.expected),
            always=True,
        ),
        symptom(
            "no-paths",
            "words printed without their paths",
            "The right words are printed, but not their paths. isWord returns the path: keep it, "
            "and print it after the word.",
            lambda t: t.answer == [] and all(w in t.outcome.printed.upper() for w, _ in t.expected),
            always=True,
        ),
        symptom(
            "no-words",
            "no word is ever printed",
            "No word is ever printed. Print the repr of what you pass to isWord: it should be one "
            "word from inside the file. A file that has been read once has no lines left.",
            lambda t: t.answer == [],
            always=True,
        ),
        Symptom(NO_BOARD, lambda t: "board" in t.slips and _board_lines(t.args[0])[1] in _lines(t)),
        symptom(
            "blank-looked-up",
            "a blank line is looked up",
            "A blank line is treated as a word, and an empty word has no first letter. Skip it.",
            lambda t: raised(t, "IndexError") and "blank line" in t.case.skills,
        ),
        symptom(
            "absent-printed",
            "absent words printed",
            "A word that is not on the board gets a line. When isWord gives None, print nothing.",
            _reports_absent,
        ),
        symptom(
            "wrong-order",
            "wrong order",
            "The words are right, but they should come in the order of the file. Sorting, or a "
            "set, loses that order.",
            _is_reordered,
        ),
    )

    def skills_of(self, call: Call, expected: Any) -> Iterator[str]:
        lines = call.args[1].text.split("\n")
        words = _words(expected)
        hits = [number for number, line in enumerate(lines) if line.upper() in words]
        blank = [number for number, line in enumerate(lines[:-1]) if not line]
        absent = [number for number, line in enumerate(lines) if line and number not in hits]
        needs = {
            "newline": hits and hits[0] < len(lines) - 1,
            "first line": 0 in hits,
            "several": len(hits) > 1,
            **{f"up to {n} letters": any(len(word) <= n for word in words) for n in (1, 2, 3)},
            "absent word": absent,
            "after an absent word": absent and hits and absent[0] < hits[-1],
            "blank line": blank,
            "after a blank line": blank and hits and blank[0] < hits[-1],
            "no last newline": len(lines) - 1 in hits,
            "small letters": any(not lines[number].isupper() for number in hits),
        }
        return (name for name, needed in needs.items() if needed)

    def read(self, trial: Trial) -> Reported:
        board = _board_lines(trial.args[0])
        return _reported(trial, "\n".join(line for line in _lines(trial) if line not in board))

    def is_right(self, trial: Trial) -> bool:
        rows = _board(trial.args[0]).board
        return _words(trial.answer) == _words(trial.expected) and not any(
            path_fault(rows, word, squares) for word, squares in trial.answer
        )

    def slips(self, trial: Trial) -> dict[str, Cause]:
        lines, board = _lines(trial), _board_lines(trial.args[0])
        slips = {}
        starts = [n for n in range(len(lines[:200])) if lines[n : n + len(board)] == board]
        if not starts:
            if not trial.outcome.problem:
                slips["board"] = NO_BOARD
        elif len(starts) > 1 or _reported(trial, "\n".join(lines[: starts[0]])):
            slips["board"] = BOARD_PLACE
        if trial.right:
            wanted = [f"{word}: {formatPath(squares)}" for word, squares in trial.answer]
            rest = [line for line in lines if line not in board]
            if not all(line in rest for line in wanted):
                is_case = all(line in map(str.upper, rest) for line in wanted)
                slips["format"] = SMALL_LETTERS if is_case else LINE_FORMAT
            elif starts and rest != wanted:
                slips["format"] = EXTRA_LINES
        return slips

    def blame(self, trial: Trial) -> str:
        about_lines = not (_is_reordered(trial) or _reports_absent(trial))
        return "fileLines" if trial.case.concept == "fileLines" and about_lines else "words"

    def has_shown(self, aspect: str, trials: Sequence[Trial], any_earned: bool) -> bool:
        if aspect == "format":
            return any_earned
        return len({t.args[0] for t in trials if _board_lines(t.args[0])[-1] in _lines(t)}) > 1

    def expected_text(self, trial: Trial) -> str:
        words = [f"{word}: {path}" for word, path in trial.expected]
        return "\n".join([*_board_lines(trial.args[0]), "", *words]).rstrip()

    def actual_text(self, trial: Trial, discreet: bool) -> str:
        board, lines = _board_lines(trial.args[0]), trial.outcome.printed.rstrip().split("\n")
        known = {*_listed(trial), *_NOT_THERE, "NO", "PATH"}
        limit = len(board) + 1 + len(_listed(trial)) + MAX_EXTRA_LINES
        shown = [
            shorten(line.rstrip(), 100)
            if not discreet or line.rstrip() in board or _is_judged(line, known)
            else "(a line with other text)"
            for line in lines[:limit]
        ]
        return "\n".join(shown + ["…"] * (len(lines) > limit)) or "(nothing was printed)"


def _is_judged(line: str, known: set[str]) -> bool:
    """Whether the line holds only this file's words, a row of a board, and paths."""
    words = re.findall(r"[A-Z]{2,}", line.upper())
    is_known = all(any(word in whole for whole in known) for word in words)
    letters = re.findall(r"\b[A-Za-z]\b", line)
    return is_known and len(letters) <= 4 and set(re.sub("[A-Za-z]", "", line)) <= _PLAIN
