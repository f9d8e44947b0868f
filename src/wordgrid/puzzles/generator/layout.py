"""A grid under construction.

Cells are numbered row by row, with one unused cell after each row, so that a direction is a fixed
step between numbers and no word can wrap round an edge. A set of cells is an int with one bit per
cell: shifting it tries a letter in every place at once.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from itertools import combinations
from typing import NamedTuple

from .puzzle import Direction

# Words hold no white space, so this can never be mistaken for a letter.
EMPTY = " "


class Spot(NamedTuple):
    start: int
    step: int
    direction: Direction

    def cells(self, word: str) -> range:
        return range(self.start, self.start + len(word) * self.step, self.step)


class Layout:
    def __init__(self, num_rows: int, num_cols: int, words: Sequence[str]) -> None:
        # Two columns would make "down-left" the same step as "right".
        self.width = max(num_cols + 1, 3)
        self.num_rows, self.num_cols = num_rows, num_cols
        self.cells = [row * self.width + col for row in range(num_rows) for col in range(num_cols)]
        self.letters = [EMPTY] * (num_rows * self.width)
        self.spots: dict[str, Spot] = {}
        self.free = sum(((1 << num_cols) - 1) << row * self.width for row in range(num_rows))
        self._holding = dict.fromkeys("".join(words), 0)
        self._users = [0] * len(self.letters)
        self._spellings = {*words, *(word[::-1] for word in words)}
        self._beginnings = {word[: n + 1] for word in self._spellings for n in range(len(word))}
        self._longest = max(map(len, words), default=1)
        self._axes = (1, self.width - 1, self.width, self.width + 1)

    def copy(self) -> "Layout":
        twin = copy(self)
        twin.letters, twin._users = self.letters.copy(), self._users.copy()
        twin.spots, twin._holding = self.spots.copy(), self._holding.copy()
        return twin

    def step(self, direction: Direction) -> int:
        row_step, col_step = direction.value
        return row_step * self.width + col_step

    def rows(self) -> list[str]:
        starts = range(0, len(self.letters), self.width)
        return ["".join(self.letters[start : start + self.num_cols]) for start in starts]

    def openings(self, word: str, step: int) -> list[int]:
        """The cells where the word could start; item n holds those where it shares n letters."""
        free, holding = self.free, self._holding
        # Walking the word from its highest cell down needs only shifts to the right.
        letters, stride = (word[::-1], step) if step > 0 else (word, -step)
        fitting = -1
        for letter in letters:
            fitting = fitting >> stride & (free | holding[letter])
            if not fitting:
                return []
        by_shared = [fitting]
        for index, letter in enumerate(reversed(letters)):
            if shared := holding[letter] >> index * stride & fitting:
                by_shared = [
                    same & ~shared | fewer & shared
                    for same, fewer in zip([*by_shared, 0], [0, *by_shared], strict=True)
                ]
        if step > 0:
            return by_shared
        return [cells << (len(word) - 1) * stride for cells in by_shared]

    def write(self, word: str, spot: Spot) -> bool:
        """Writes the word at an opening, unless it and its neighbours would spell a listed word."""
        cells = spot.cells(word)
        new_cells = [cell for cell in cells if not self._users[cell]]
        self.spots[word] = spot
        for cell, letter in zip(cells, word, strict=True):
            self.letters[cell] = letter
            self._users[cell] += 1
            self._holding[letter] |= 1 << cell
            self.free &= ~(1 << cell)
        if any(self.spells_by_accident(cell, cells) for cell in new_cells):
            self.erase(word)
            return False
        return True

    def erase(self, word: str) -> None:
        for cell, letter in zip(self.spots.pop(word).cells(word), word, strict=True):
            self._users[cell] -= 1
            if not self._users[cell]:
                self.letters[cell] = EMPTY
                self._holding[letter] &= ~(1 << cell)
                self.free |= 1 << cell

    def erases_cleanly(self, word: str) -> bool:
        """False when the letters that other words share would still spell a listed word."""
        cells = self.spots[word].cells(word)
        left = "".join(self.letters[cell] if self._users[cell] > 1 else EMPTY for cell in cells)
        return not any(
            piece[start:end] in self._spellings
            for piece in left.split()
            for start, end in combinations(range(len(piece) + 1), 2)
            if end - start > 1
        )

    def elbow_room(self, word: str, spot: Spot) -> int:
        """The squared distance from the word's middle to the nearest middle of another word."""
        row, col = self._middle(word, spot)
        middles = (self._middle(*other) for other in self.spots.items())
        return min(((row - r) ** 2 + (col - c) ** 2 for r, c in middles), default=0)

    def _middle(self, word: str, spot: Spot) -> tuple[int, int]:
        return divmod(spot.start + len(word) // 2 * spot.step, self.width)

    def neighbours(self, cell: int) -> Iterable[int]:
        return (cell + sign * axis for axis in self._axes for sign in (1, -1))

    def spells_by_accident(self, cell: int, intended: range = range(0)) -> bool:
        """Whether the cell is part of a listed word that reaches outside the intended cells."""
        letters, beginnings = self.letters, self._beginnings
        for axis in self._axes:
            head, text = cell, letters[cell]
            while True:
                tail, longer = cell, text
                while longer in beginnings:
                    if longer in self._spellings and not (head in intended and tail in intended):
                        return True
                    tail += axis
                    longer += letters[tail] if tail < len(letters) else EMPTY
                head -= axis
                if head < 0 or letters[head] == EMPTY or len(text) == self._longest:
                    break
                text = letters[head] + text
        return False
