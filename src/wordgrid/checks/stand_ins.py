"""Look-up tables that answer for the earlier parts, on the visible cases of D and E2 only.

They let a visible check that runs during autograding pass work whose only fault lies in an earlier
part. The tables are the cases' own expected values, so they solve nothing.
"""

import functools

from .matches import letters_at, stands_at
from .visible_cases import visible_cases

NOT_LISTED = "_NotListed"

_SHARED = """
class _NotListed(Exception):
    pass
"""

_WORD_SEARCH = """
def _listed(table, key):
    try:
        return list(table[key])
    except (KeyError, TypeError):
        raise _NotListed from None

def getColumns(rows):
    return _listed(_COLUMNS, tuple(rows))

def findHorizontal(rows, word):
    return [(n, col) for n, row in enumerate(rows) for col in _listed(_PLACES, (row, word))]
"""

_BOGGLE = """
class GameBoard(Board):
    def isWord(self, word):
        return _PATHS.get((_BOARDS.get(Board.__str__(self)), word.upper()))

    def __getattr__(self, name):
        raise _NotListed
"""


@functools.cache
def stand_ins(part: str) -> str:
    return _SHARED + (_word_search_tables() if part == "findWords" else _boggle_tables())


def _word_search_tables() -> str:
    columns: dict[tuple[str, ...], list[str]] = {}
    places: dict[tuple[str, str], list[int]] = {}
    for case in visible_cases("findWords"):
        rows, words = case.call.args
        down = [letters_at(rows, 0, col, "down", len(rows)) for col in range(len(rows[0]))]
        columns[tuple(rows)] = down
        for word in words:
            listed = sorted({(row, col) for found, row, col in case.expected if found == word})
            across = [place for place in listed if stands_at(rows, word, *place, "across")]
            upright = [place[::-1] for place in listed if stands_at(rows, word, *place, "down")]
            for lines, found in ((rows, across), (down, upright)):
                for number, line in enumerate(lines):
                    offsets = [offset for at, offset in found if at == number]
                    places[line, word] = places[line, word[::-1]] = offsets
    return f"_COLUMNS = {columns!r}\n_PLACES = {places!r}\n{_WORD_SEARCH}"


def _boggle_tables() -> str:
    cases = visible_cases("findAllWords")
    seeds = sorted({case.call.args[0] for case in cases})
    paths = {(case.call.args[0], word): path for case in cases for word, path in case.expected}
    boards = f"{{str(Board(seed)): seed for seed in {seeds!r}}}"
    return f"_BOARDS = {boards}\n_PATHS = {paths!r}\n{_BOGGLE}"
