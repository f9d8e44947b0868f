"""Random choices that are the same on every platform and Python version."""

import random
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")


class Chance:
    """Built on `random()` alone: Python promises not to change it, unlike `shuffle` or `choice`."""

    def __init__(self, seed: int) -> None:
        # Seeded with text, because Python would drop a number's minus sign.
        self.fraction = random.Random(hex(seed)).random

    def below(self, bound: int) -> int:
        return int(self.fraction() * bound)

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        return sorted(items, key=lambda _: self.fraction())

    def set_bits(self, bits: int) -> Iterator[int]:
        """The positions of the 1 bits, in random order."""
        while bits:
            ones_above = self.below(bits.bit_count())
            position = bisect_left(
                range(bits.bit_length()), -ones_above, key=lambda n: -(bits >> n + 1).bit_count()
            )
            yield position
            bits ^= 1 << position
