"""Widgets that run the student's own code.

Each looks its function up by name whenever it runs it, so a redefinition is picked up.
"""

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any

from IPython.display import display

from ..puzzles.board import Board
from ..replay.running import Code
from .backtracking import BacktrackingReplay
from .boggle import BoggleControls
from .parts import Panel
from .row_scan import ScanReplay
from .word_search import WordSearchControls

__all__ = ["boggleControls", "replayBacktracking", "replayScan", "wordSearchControls"]


def replayScan(rows: Sequence[str], word: str, *, using: Any = None) -> None:
    """Replays, step by step, how your findHorizontal (or `using`) looks for the word."""
    code = _callers("findHorizontal", using)
    show(lambda: ScanReplay(code, rows, word))


def replayBacktracking(board: Board | Sequence[str] | int, word: str, *, using: Any = None) -> None:
    """Replays the findPath calls that your GameBoard (or `using`) makes to find the word.

    The board is a list of rows, a seed or a Board.
    """
    code = _callers("GameBoard", using)
    show(lambda: BacktrackingReplay(code, board, word))


def wordSearchControls(*, using: Any = None) -> None:
    """Makes word search puzzles, and solves them with your findWords (or `using`)."""
    code = _callers("findWords", using)
    show(lambda: WordSearchControls(code))


def boggleControls(*, using: Any = None) -> None:
    """A Boggle board to play on, by clicking or typing, against your GameBoard (or `using`)."""
    code = _callers("GameBoard", using)
    show(lambda: BoggleControls(code))


def _callers(name: str, using: Any) -> Code:
    return Code(name, sys._getframe(2).f_globals, using)


def show(make_panel: Callable[[], Panel]) -> None:
    if os.environ.get("NBGRADER_EXECUTION"):
        print("This widget is not shown during validation or grading.")
    else:
        display(make_panel())
