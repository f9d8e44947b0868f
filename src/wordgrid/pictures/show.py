"""The pictures that students ask for by name."""

from collections.abc import Iterable, Sequence
from numbers import Integral

from IPython.core.getipython import get_ipython
from IPython.display import display

from ..puzzles.board import Board
from ..puzzles.paths import Square, formatPath, read_squares
from ..puzzles.validation import checked_grid, checked_word, describe
from .boards import board_scene
from .columns import columns_scene
from .grids import grid_scene
from .matches import marks_for
from .scene import Scene
from .surface import Picture


def showGrid(rows: Sequence[str], matches: Iterable[object] = (), word: str | None = None) -> None:
    """Draws a grid, with a capsule around each match. A match that is not there gets a cross.

    showGrid(rows, findWords(rows, words))
    showGrid(rows, findHorizontal(rows, "tea"), "tea")
    """
    grid = checked_grid(rows)
    marks = marks_for(grid, matches, None if word is None else checked_word(word))
    _show(*grid_scene(grid, marks))


def showBoard(
    board: Board | Sequence[str] | int,
    path: str | Iterable[Square] | None = None,
    word: str | None = None,
) -> None:
    """Draws a board, with a path as numbered arrows. An illegal step is marked, with its reason.

    showBoard(game, game.isWord("destiny"), "destiny")
    showBoard(["ab", "cd"], [(0, 0), (1, 1)])
    """
    word = None if word is None else checked_word(word)
    _show(*board_scene(board_rows(board), path_squares(path), word))


def showColumns(rows: Sequence[str], col: int = 0) -> None:
    """Draws a grid beside its columns, and traces column `col` into the row that it becomes."""
    grid = checked_grid(rows)
    if not isinstance(col, Integral):
        raise TypeError(f"A column's number is a whole number, like 0, not {describe(col)}.")
    if not 0 <= col < len(grid[0]):
        raise ValueError(f"This grid has columns 0 to {len(grid[0]) - 1}, and no column {col}.")
    _show(*columns_scene(grid, col))


def board_rows(board: Board | Sequence[str] | int) -> list[str]:
    return checked_grid((board if isinstance(board, Board) else Board(board)).board)


def path_squares(path: str | Iterable[Square] | None) -> list[Square]:
    if path is None:
        return []
    if not isinstance(path, Iterable):
        raise TypeError(
            f'A path is text like "[(0,1), (1,2)]" or a list of squares, not {describe(path)}.'
        )
    text = path if isinstance(path, str) else formatPath(path)
    squares = read_squares(text)
    if not squares and text.strip("[] "):
        raise ValueError(f'A path looks like "[(0,1), (1,2)]", and {describe(text)} does not.')
    return squares


def _show(scene: Scene, text: str) -> None:
    if get_ipython():
        display(Picture.of(scene, text))
    else:
        print(text)
