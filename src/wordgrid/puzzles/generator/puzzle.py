"""The vocabulary: directions, a word's placement, and a finished puzzle."""

from dataclasses import dataclass
from enum import Enum


class Direction(Enum):
    """The value is the step from one letter to the next, as (rows, columns)."""

    RIGHT = (0, 1)
    DOWN = (1, 0)
    LEFT = (0, -1)
    UP = (-1, 0)
    DOWN_RIGHT = (1, 1)
    DOWN_LEFT = (1, -1)
    UP_RIGHT = (-1, 1)
    UP_LEFT = (-1, -1)

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")

    @property
    def diagonal(self) -> bool:
        return 0 not in self.value


ALL_DIRECTIONS = tuple(Direction)
STRAIGHT = tuple(direction for direction in Direction if not direction.diagonal)
FORWARD_OR_DOWN = (Direction.RIGHT, Direction.DOWN)


@dataclass(frozen=True)
class Placement:
    """Where a word is hidden; (row, col) is the square of its first letter."""

    word: str
    row: int
    col: int
    direction: Direction

    @property
    def squares(self) -> list[tuple[int, int]]:
        row_step, col_step = self.direction.value
        return [(self.row + i * row_step, self.col + i * col_step) for i in range(len(self.word))]


@dataclass(frozen=True)
class Puzzle:
    """Each distinct word is in `placements` or in `unplaced`, in the order given."""

    rows: list[str]
    placements: list[Placement]
    unplaced: list[str]
    directions: tuple[Direction, ...]
    seed: int
