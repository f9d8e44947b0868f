"""Part B: a right answer."""

from collections.abc import Sequence


def getColumns(rows: Sequence[str]) -> list[str]:
    return ["".join(column) for column in zip(*rows, strict=True)]
