"""Part A: a right answer."""

from collections.abc import Sequence


def grid_text(rows: Sequence[str]) -> str:
    return "".join(" ".join(row) + " \n\n" for row in rows)


def printGrid(rows: Sequence[str]) -> None:
    print(grid_text(rows), end="")
