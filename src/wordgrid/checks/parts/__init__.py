"""The six parts, in the order of the assignment."""

from ..model import Part
from .find_all_words import FindAllWords
from .find_horizontal import FindHorizontal
from .find_words import FindWords
from .game_board import GameBoardPart
from .get_columns import GetColumns
from .print_grid import PrintGrid

PARTS: dict[str, Part] = {
    part.name: part
    for part in (
        PrintGrid(),
        GetColumns(),
        FindHorizontal(),
        FindWords(),
        GameBoardPart(),
        FindAllWords(),
    )
}
