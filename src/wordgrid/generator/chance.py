"""Random choices that are the same on every platform and Python version."""

import random
from collections.abc import Iterable, Sequence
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

    def set_bit(self, bits: int) -> int:
        """The position of one of the 1 bits, each as likely as the next."""
        for _ in range(self.below(bits.bit_count())):
            bits &= bits - 1
        return (bits & -bits).bit_length() - 1
