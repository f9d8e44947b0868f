"""Part D: a right answer."""

from collections.abc import Sequence

from ..find_horizontal.reference import findHorizontal
from ..get_columns.reference import getColumns


def findWords(rows: Sequence[str], wordlist: Sequence[str]) -> list[tuple[str, int, int]]:
    columns = getColumns(rows)
    found = []
    for word in wordlist:
        found += [(word, row, col) for row, col in findHorizontal(rows, word)]
        found += [(word, row, col) for col, row in findHorizontal(columns, word)]
    return found
