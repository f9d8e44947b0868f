"""Every case of a part, for a course's seed."""

import functools
import random

from wordgrid.checks.model import Case
from wordgrid.checks.visible_cases import visible_cases

from . import boggle_cases, word_search_cases

_CASES = {
    "printGrid": word_search_cases.print_grid,
    "getColumns": word_search_cases.get_columns,
    "findHorizontal": word_search_cases.find_horizontal,
    "findWords": word_search_cases.find_words,
    "GameBoard": boggle_cases.game_board,
    "findAllWords": boggle_cases.find_all_words,
}


@functools.lru_cache(maxsize=32)
def all_cases(part: str, seed: int) -> tuple[Case, ...]:
    """The visible cases, then the focused hidden ones, then the mixed, which are the slowest."""
    hidden = _CASES[part](random.Random(f"{part} {seed}"))
    return (*visible_cases(part), *sorted(hidden, key=lambda case: case.mixed))
