"""Ways to make grids."""

import itertools
import string
from collections.abc import Iterator, Sequence
from random import Random

SYMBOLS = string.ascii_letters + string.digits


def cut(letters: Sequence[str], width: int) -> list[str]:
    return ["".join(letters[start : start + width]) for start in range(0, len(letters), width)]


def every_word(letters: str, *lengths: int) -> list[str]:
    return ["".join(word) for n in lengths for word in itertools.product(letters, repeat=n)]


def every_grid(letters: str, *shapes: tuple[int, int]) -> Iterator[list[str]]:
    """All grids of these shapes that start with the first letter; the rest only rename them."""
    for height, width in shapes:
        for rest in every_word(letters, height * width - 1):
            yield cut(letters[0] + rest, width)


def random_grid(rng: Random, height: int, width: int, letters: str) -> list[str]:
    return cut(rng.choices(letters, k=height * width), width)


def distinct_grid(rng: Random, height: int, width: int, letters: str = SYMBOLS) -> list[str]:
    return cut(rng.sample(letters, height * width), width)


def turned(rows: Sequence[str]) -> list[str]:
    return ["".join(column) for column in zip(*rows, strict=True)]


def framed(rows: Sequence[str], filler: str = "-") -> list[str]:
    """The rows inside a border, where no fault at the edges can touch them."""
    border = filler * (len(rows[0]) + 2)
    return [border, *(filler + row + filler for row in rows), border]


def renaming(rng: Random, letters: str, pool: str) -> dict[int, int]:
    """A table for `str.translate` that gives a pattern new letters, so it cannot be memorised."""
    return str.maketrans(letters, "".join(rng.sample(pool, len(letters))))
