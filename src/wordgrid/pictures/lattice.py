"""Where the squares of a grid lie in a picture, and the numbers along its edges."""

from collections.abc import Sequence

from ..puzzles.paths import Square
from .scene import Point, Scene
from .style import MUTED

MOST_SQUARES_A_SIDE = 100
LONGEST_WORD = 30
_NUMBERS_ROOM = 30
_PADDING = 12


class TooLargeError(ValueError):
    """The grid has more rows or columns than a picture can show."""


def check_size(rows: Sequence[str]) -> None:
    if max(len(rows), len(rows[0])) > MOST_SQUARES_A_SIDE:
        raise TooLargeError(
            f"A picture has room for {MOST_SQUARES_A_SIDE} rows and {MOST_SQUARES_A_SIDE} "
            f"columns, and this grid is {len(rows)} by {len(rows[0])}."
        )


class Lattice:
    """Squares `pitch` pixels apart, with `rim` pixels left free around them."""

    def __init__(self, rows: Sequence[str], pitch: float, rim: float = 0) -> None:
        check_size(rows)
        self.rows, self.pitch, self.rim = rows, pitch, rim
        self.num_rows, self.num_cols = len(rows), len(rows[0])

    def holds(self, square: Square) -> bool:
        return 0 <= square[0] < self.num_rows and 0 <= square[1] < self.num_cols

    def squares(self) -> list[Square]:
        return [(row, col) for row in range(self.num_rows) for col in range(self.num_cols)]

    def centre(self, square: tuple[float, float]) -> Point:
        start = _NUMBERS_ROOM + self.rim + self.pitch / 2
        return start + square[1] * self.pitch, start + square[0] * self.pitch

    def numbered(self, inset: float = 0) -> Scene:
        """A scene of the right size that holds only the row and column numbers."""
        margins = _NUMBERS_ROOM + 2 * self.rim + _PADDING - abs(inset)
        scene = Scene(margins + self.num_cols * self.pitch, margins + self.num_rows * self.pitch)
        size, edge = min(12, self.pitch * 0.52), _NUMBERS_ROOM + inset
        for row in range(self.num_rows):
            scene.text((edge - 6, self.centre((row, 0))[1]), str(row), size, MUTED, align="right")
        for col in range(self.num_cols):
            scene.text((self.centre((0, col))[0], edge - 11), str(col), size, MUTED)
        return scene

    def in_words(self, noun: str) -> str:
        rows = "\n".join(f"Row {number}: {row}" for number, row in enumerate(self.rows))
        return f"A {self.num_rows} by {self.num_cols} {noun}.\n{rows}"
