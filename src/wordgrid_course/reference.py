"""Right answers, written independently of the master notebooks' solutions."""

from .parts.find_all_words.reference import findAllWords
from .parts.find_horizontal.reference import findHorizontal
from .parts.find_words.reference import findWords
from .parts.game_board.reference import GameBoard
from .parts.get_columns.reference import getColumns
from .parts.print_grid.reference import printGrid

__all__ = ["GameBoard", "findAllWords", "findHorizontal", "findWords", "getColumns", "printGrid"]
