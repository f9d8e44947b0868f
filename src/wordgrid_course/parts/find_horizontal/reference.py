"""Part C: a right answer."""

from collections.abc import Sequence

from wordgrid.puzzles.paths import Square


def findHorizontal(rows: Sequence[str], word: str) -> list[Square]:
    spellings = (word, word[::-1])
    return [
        (row, col)
        for row, letters in enumerate(rows)
        for col in range(len(letters))
        if letters.startswith(spellings, col)
    ]
