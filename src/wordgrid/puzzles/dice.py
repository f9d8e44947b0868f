"""Rolls the sixteen Boggle dice exactly as the classic Java version of the exercise does."""

import functools
from typing import Any

DICE = (
    "RIFOBX", "IFEHEY", "DENOWS", "UTOKND", "HMSRAO", "LUPETS", "ACITOA", "YLGKUE",
    "QBMJOA", "EHISPN", "VETIGN", "BALIYT", "EZAVND", "RALESC", "UWILRG", "PACEMD",
)  # fmt: skip
SIDE = 4

_MULTIPLIER = 0x5DEECE66D
_STATE_MASK = (1 << 48) - 1


class JavaRandom:
    """The numbers of `java.util.Random`: the same on every platform and Python version."""

    def __init__(self, seed: int) -> None:
        self._state = (seed ^ _MULTIPLIER) & _STATE_MASK

    def _next_bits(self) -> int:
        self._state = (self._state * _MULTIPLIER + 11) & _STATE_MASK
        return self._state >> 17

    def next_int(self, bound: int) -> int:
        """A number from 0 up to, but not including, `bound`."""
        if bound & (bound - 1) == 0:
            return bound * self._next_bits() >> 31
        while True:
            bits = self._next_bits()
            result = bits % bound
            # The last, incomplete run of `bound` numbers would favour small results.
            if bits - result + bound - 1 < 1 << 31:
                return result

    def shuffle(self, items: list[Any]) -> None:
        for i in range(len(items) - 1, 0, -1):
            j = self.next_int(i + 1)
            items[i], items[j] = items[j], items[i]


@functools.lru_cache(maxsize=256)
def roll(seed: int) -> tuple[str, ...]:
    """The rows of the board for a seed."""
    random = JavaRandom(seed)
    dice = [list(die) for die in DICE]
    random.shuffle(dice)
    for faces in dice:
        random.shuffle(faces)
    letters = "".join(faces[0] for faces in dice)
    return tuple(letters[start : start + SIDE] for start in range(0, len(letters), SIDE))
