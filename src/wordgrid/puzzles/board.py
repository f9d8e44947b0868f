"""The Boggle board that students' `GameBoard` builds on."""

from collections.abc import Sequence
from numbers import Integral

from .dice import roll
from .validation import checked_grid, describe


def upper_letters(text: str) -> str:
    """Upper-cases letter by letter, so that ß stays one square and does not become SS."""
    upper = text.upper()
    if len(upper) == len(text):
        return upper
    return "".join(letter.upper() if len(letter.upper()) == 1 else letter for letter in text)


class Board:
    """A rectangle of capital letters.

    `Board(4005)` rolls a 4×4 board from a seed; `Board(["lite", "rnhs"])` uses your own rows.
    The letter at (row, col) is `board[row][col]`; the size is `numRows` by `numCols`.
    """

    def __init__(self, seedOrRows: int | Sequence[str]) -> None:
        if isinstance(seedOrRows, Integral) and not isinstance(seedOrRows, bool):
            rows = list(roll(int(seedOrRows)))
        elif isinstance(seedOrRows, list | tuple):
            rows = checked_grid(seedOrRows)
        else:
            raise TypeError(
                "A board is made from a whole number, like Board(4005), or from a list of rows, "
                f'like Board(["ab", "cd"]), not from {describe(seedOrRows)}.'
            )
        self.board = [list(upper_letters(row)) for row in rows]
        self.numRows = len(rows)
        self.numCols = len(rows[0])

    def __str__(self) -> str:
        width = len(str(self.numCols - 1))
        numbers = " ".join(f"{col:>{width}}" for col in range(self.numCols))
        lines = [f"     {numbers}", "     " + "-" * len(numbers)]
        for row, letters in enumerate(self.board):
            lines.append(f"{row:>3}: " + " ".join(f"{letter:>{width}}" for letter in letters))
        return "\n".join(lines) + "\n"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({[''.join(row) for row in self.board]})"
