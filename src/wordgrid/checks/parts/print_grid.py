"""Part A: judges printed text on its letters, its lines and its spaces, each apart."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from ..bench import Call
from ..causes import CHANGES_ARGUMENT
from ..model import Cause, Part, Trial, raised, shorten, symptom, varied
from .get_columns import grid_traits

# What students put between letters. No grid that is tested holds these.
_GAPS = " \t\r,|"
_WITHOUT_GAPS = str.maketrans("", "", _GAPS + "\n")
_GAP = re.compile(f"[{_GAPS}]+")
_OTHER_TEXT = "(a line with other text)"

ONE_LINE = Cause(
    "line-not-ended",
    "rows run together",
    "All the letters land on one line. Nothing ends the line when a row is finished.",
)
LETTER_PER_LINE = Cause(
    "letter-per-line",
    "a line for every letter",
    "Each letter gets a line of its own. print ends the line unless end= (not sep=) says "
    "otherwise, and a print inside the inner loop runs for every letter, not once for the row.",
)
ROW_SPLIT = Cause(
    "row-split",
    "line ends in the wrong place",
    "A line ends somewhere other than at the end of a row. A row is finished when its loop is "
    "finished, whatever its letters are and however long it is.",
)
BLANK_FIRST = Cause(
    "blank-line-first",
    "blank line before the row",
    "The output starts with a blank line. The blank line belongs after each row, not before it.",
)
NO_BLANK = Cause(
    "no-blank-line",
    "no blank line after a row",
    "The rows have no blank line between them. Ending the row's line is one step, and leaving "
    "an empty line is another; both happen for every row.",
)
LAST_BLANK = Cause(
    "no-last-blank-line",
    "no blank line after the last row",
    "The last row needs its blank line too: it comes after every row, not only between rows.",
)
EXTRA_BLANK = Cause(
    "extra-blank-line",
    "too many blank lines",
    "There is more than one blank line after a row. print adds a line end of its own to any "
    "that you give it.",
)
NO_SPACES = Cause("no-spaces", "no space between letters", "Each letter needs a space after it.")
WRONG_GAP = Cause(
    "wrong-gap",
    "not exactly one space",
    "Between two letters there should be exactly one space. Note that print puts a space of its "
    "own between values that are separated by commas.",
)
LEADING_SPACE = Cause(
    "leading-space",
    "space before the letter",
    "A line starts with a space. The space goes after each letter, not before it.",
)
NO_END_SPACE = Cause(
    "no-end-space",
    "no space after the last letter",
    "Only an invisible detail is off: the last letter of a row needs its space too. Spaces that "
    "are put between letters leave that one out.",
)
EXTRA_END_SPACE = Cause(
    "extra-end-space",
    "extra space at a line's end",
    "Only an invisible detail is off: a row ends with exactly one space, and a blank line holds "
    "nothing at all.",
)


def _letters(trial: Trial) -> str:
    return "".join(trial.args[0])


def _is_from_grid(trial: Trial) -> bool:
    return bool(trial.answer) and set(trial.answer.lower()) <= set(_letters(trial).lower())


def _is_transposed(trial: Trial) -> bool:
    rows = trial.args[0]
    if raised(trial, "IndexError"):
        return len(rows) != len(rows[0])
    height = len(rows)
    return bool(trial.answer) and all(
        trial.answer[number::height] == row for number, row in enumerate(rows)
    )


def _prints(trial: Trial, rows: Sequence[str]) -> bool:
    return bool(trial.answer == "".join(rows))


class PrintGrid(Part):
    name = "printGrid"
    title = "Part A"
    concepts = ("letters", "rows", "spaces", "lineEnds")
    aspects = ("rows", "spaces", "lineEnds")
    prints = True
    confusing = frozenset(["one square", "repeats"])
    general = Cause(
        "wrong-letters",
        "wrong letters",
        "The letters printed are not those of the grid, row by row from left to right. Find the "
        "first one that differs, and work out which turn of your loops printed it.",
        specific=False,
    )
    symptoms = (
        symptom(
            "returns-instead",
            "returns instead of printing",
            "printGrid returns a value but prints nothing. A notebook shows the value of a cell's "
            "last line, which can look like printing; this function has to print it itself.",
            lambda t: t.answer == "" and t.outcome.value,
            always=True,
        ),
        symptom(
            "prints-nothing",
            "prints nothing",
            "Nothing is printed. Check that the function reaches a print.",
            lambda t: t.answer == "",
            always=True,
        ),
        symptom(
            "extra-text",
            "prints more than the letters",
            "The output holds text that is not in the grid. Printing a whole list shows its "
            "brackets and quotes, and a print left from debugging counts in this part.",
            lambda t: (
                t.answer and not Counter(_letters(t)) - Counter(t.answer) and not _is_from_grid(t)
            ),
        ),
        symptom(
            "one-row-only",
            "prints only one row",
            "Only one row is printed. Look at what is indented inside the loop over the rows: a "
            "return there ends the whole function, and a print outside it runs only once.",
            lambda t: _prints(t, t.args[0][:1]) or _prints(t, t.args[0][-1:]),
            predicts=True,
        ),
        symptom(
            "range-off-by-one",
            "a row or column is left out",
            "The first or last row or column is left out. Positions start at 0, and a range "
            "already stops one short of its end.",
            lambda t: any(
                _prints(t, t.args[0][cut]) or _prints(t, [row[cut] for row in t.args[0]])
                for cut in (slice(1, None), slice(-1))
            ),
            predicts=True,
        ),
        symptom(
            "assumes-square",
            "height used as width",
            "Square grids work, and others do not. The number of rows is not the length of a row.",
            lambda t: (
                len(t.args[0]) != len(t.args[0][0])
                and (
                    raised(t, "IndexError") or _prints(t, [r[: len(t.args[0])] for r in t.args[0]])
                )
            ),
        ),
        symptom(
            "transposed",
            "rows and columns swapped",
            "Your lines are the grid's columns. The row is chosen first, by the outer loop, and "
            "is the first index; the column is the second.",
            _is_transposed,
        ),
        symptom(
            "letters-repeated",
            "letters printed again",
            "Letters are printed more than once. Each turn of the inner loop should print one "
            "letter, and text that you collect has to start empty for each row.",
            lambda t: _is_from_grid(t) and Counter(t.answer) > Counter(_letters(t)),
        ),
        symptom(
            "changes-case",
            "changes the case",
            "Capitals and small letters are different letters here: print each as it is.",
            lambda t: t.answer and t.answer.lower() == _letters(t).lower(),
        ),
    )

    def skills_of(self, call: Call, expected: Any) -> Iterator[str]:
        return grid_traits(call.args[0])

    def read(self, trial: Trial) -> str:
        return trial.outcome.printed.translate(_WITHOUT_GAPS)

    def is_right(self, trial: Trial) -> bool:
        return bool(trial.answer == _letters(trial))

    def blame(self, trial: Trial) -> str:
        return "letters"

    def slips(self, trial: Trial) -> dict[str, Cause]:
        slips = {"rows": CHANGES_ARGUMENT} if trial.outcome.changed else {}
        if trial.outcome.printed == trial.expected or not _is_from_grid(trial):
            return slips
        lines = trial.outcome.printed.split("\n")
        found = {"rows": _rows_slip(trial, lines), "spaces": _spaces_slip(lines)}
        if not found["spaces"] and len(trial.answer) > 1 and len(trial.args[0][0]) > 1:
            found["lineEnds"] = _line_end_slip(lines)
        return slips | {concept: cause for concept, cause in found.items() if cause}

    def has_shown(self, aspect: str, trials: Sequence[Trial], any_earned: bool) -> bool:
        shown = (t for t in trials if _is_from_grid(t) and len(t.answer) > 2)
        if aspect == "rows":
            return varied(shown)
        return varied(t for t in shown if re.search(f"\\w[{_GAPS}]", t.outcome.printed))

    def expected_text(self, trial: Trial) -> str:
        return _visible(trial.expected)

    def actual_text(self, trial: Trial, discreet: bool) -> str:
        printed = trial.outcome.printed
        if not printed:
            return "(nothing was printed)"
        known = {*_letters(trial).lower(), *_GAPS, *"[]()'\""}
        # No more than a mistake needs, so that this is no way to copy hidden cases out.
        lines = shorten(printed, 4 * len(trial.expected) + 20).split("\n")
        kept = [x if not discreet or set(x.lower()) <= {*known, "…"} else "\0" for x in lines]
        return _visible("\n".join(kept)).replace("\0", _OTHER_TEXT)


def _visible(text: str) -> str:
    shown = text.replace(" ", "·").replace("\t", "→").replace("\r", "\\r").replace("\n", "↵\n")
    return shown.removesuffix("\n")


def _rows_slip(trial: Trial, lines: Sequence[str]) -> Cause | None:
    height, width = len(trial.args[0]), len(trial.args[0][0])
    shape = [len(line.translate(_WITHOUT_GAPS)) for line in lines]
    filled = [count for count in shape if count]
    # A single row or column has its letters in order even when it is transposed.
    is_transposed = min(height, width) == 1 and filled == [height] * width
    if trial.right and filled != [width] * height and not is_transposed:
        if len(filled) == 1:
            return ONE_LINE
        return LETTER_PER_LINE if set(filled) == {1} else ROW_SPLIT
    wanted = [each for count in filled for each in (count, 0)] + [0]
    if shape == wanted:
        return None
    if not shape[0]:
        return BLANK_FIRST
    if len(filled) > 1 and shape[1]:
        return NO_BLANK
    return LAST_BLANK if len(shape) < len(wanted) else EXTRA_BLANK


def _spaces_slip(lines: Sequence[str]) -> Cause | None:
    for line in filter(None, (line.rstrip(_GAPS) for line in lines)):
        if line[0] in _GAPS:
            return LEADING_SPACE
        if any(gap != " " for gap in _GAP.findall(line)):
            return WRONG_GAP
        if any(len(letters) > 1 for letters in line.split(" ")):
            return NO_SPACES
    return None


def _line_end_slip(lines: Sequence[str]) -> Cause | None:
    if not _GAP.search("".join(lines)):
        return None
    for line in lines:
        letters = line.rstrip(_GAPS)
        if (end := line[len(letters) :]) != (" " if letters else ""):
            return EXTRA_END_SPACE if end else NO_END_SPACE
    return None
