"""A word list as a graph of letters, in which words share both beginnings and endings.

A node stands for the letters read so far. It is a plain tuple, for speed:

    node[IS_WORD]   whether those letters are a word
    node[AHEAD]     the ways in which a word can go on for two more steps, one bit for each
    node[NOWHERE]   always None: the slot for a letter that leads nowhere
    node[slot]      for each letter's slot, the node after that letter, or None
"""

from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import Any

Node = tuple[Any, ...]
IS_WORD, AHEAD, NOWHERE, FIRST_SLOT = range(4)

MAX_WORD_LENGTH = 400

# AHEAD has a block of bits for the next letter, and in it a bit for what follows: END or a letter.
# Letters beyond the 26th share bits, which weakens the pruning a little and loses no word.
END = 1
_LETTER_BITS = 26


def letter_bit(slot: int) -> int:
    return 2 << slot % _LETTER_BITS


def block_start(slot: int) -> int:
    return slot % _LETTER_BITS * (_LETTER_BITS + 1)


class WordGraph:
    def __init__(self, words: Iterable[str]) -> None:
        self.words = tuple(sorted(set(words) - {""}))
        if max(map(len, self.words), default=0) > MAX_WORD_LENGTH:
            raise ValueError(f"A word has at most {MAX_WORD_LENGTH} letters. Put one on each line.")
        alphabet = sorted(set("".join(self.words)))
        self.slots = {letter: slot for slot, letter in enumerate(alphabet, FIRST_SLOT)}
        self.root, _ = self._node(self.words, {})

    def _node(
        self, endings: tuple[str, ...], known: dict[tuple[str, ...], tuple[Node, int]]
    ) -> tuple[Node, int]:
        """The node that these sorted endings follow, and the bits for their first letters."""
        if endings not in known:
            is_word = "" in endings[:1]
            node: list[Any] = [is_word, 0, None] + [None] * len(self.slots)
            following = END if is_word else 0
            for letter, group in groupby(endings[is_word:], itemgetter(0)):
                slot = self.slots[letter]
                node[slot], then = self._node(tuple([ending[1:] for ending in group]), known)
                node[AHEAD] |= then << block_start(slot)
                following |= letter_bit(slot)
            known[endings] = tuple(node), following
        return known[endings]
