"""Walks the board and the word graph together, and turns back as soon as no word can follow."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from operator import lshift
from typing import NamedTuple

from wordgrid.puzzles.board import Board, upper_letters
from wordgrid.puzzles.paths import Square

from .word_graph import AHEAD, END, IS_WORD, NOWHERE, Node, WordGraph, block_start, letter_bit

Path = tuple[Square, ...]

# A board of few different letters spells one word along billions of paths. After this many
# repeats, the search goes on with only the words that are still missing.
MAX_REPEATS = 200_000


def solve(rows: Sequence[str], words: Iterable[str]) -> dict[str, Path]:
    """Every word on one board, in capitals. Only words that could be there are indexed."""
    letters, shape = _read(rows)
    alphabet, supply = "".join(set(letters)), Counter(letters)
    pairs = {(letters[a], letters[b]) for a, near in enumerate(shape.neighbours) for b in near}
    plausible = [
        word
        for word in map(upper_letters, words)
        if not word.strip(alphabet) and pairs.issuperset(pairwise(word)) and Counter(word) <= supply
    ]
    return Solver(plausible).solve(rows)


class Solver:
    """Indexes a word list once, to solve many boards."""

    def __init__(self, words: Iterable[str]) -> None:
        self._graph = WordGraph(map(upper_letters, words))

    def solve(self, rows: Sequence[str]) -> dict[str, Path]:
        """Every word on the board, in capitals, with the first of its paths in row-by-row order."""
        letters, shape = _read(rows)
        found: dict[str, Path] = {}
        graph = self._graph
        while True:
            try:
                _search(graph, letters, shape, found)
                return found
            except _TooManyRepeats:
                graph = WordGraph(word for word in graph.words if word not in found)


class _Shape(NamedTuple):
    """What all boards of one size share. Cells are numbered row by row."""

    neighbours: list[tuple[int, ...]]
    touching: list[tuple[int, int]]
    one_step_paths: list[Path]


class _TooManyRepeats(Exception):
    pass


def _read(rows: Sequence[str]) -> tuple[list[str], _Shape]:
    board = Board(rows)
    letters = [letter for row in board.board for letter in row]
    return letters, _shape(board.numRows, board.numCols)


@lru_cache(maxsize=8)
def _shape(num_rows: int, num_cols: int) -> _Shape:
    squares = [(row, col) for row in range(num_rows) for col in range(num_cols)]
    neighbours = [
        tuple(
            r * num_cols + c
            for r in range(max(row - 1, 0), min(row + 2, num_rows))
            for c in range(max(col - 1, 0), min(col + 2, num_cols))
            if (r, c) != (row, col)
        )
        for row, col in squares
    ]
    touching = [(a, b) for a, near in enumerate(neighbours) for b in near if a < b]
    return _Shape(neighbours, touching, [(square,) for square in squares])


def _two_steps(slots: list[int], touching: list[tuple[int, int]]) -> list[int]:
    """For each cell, what the board offers in the next two steps, in the bits of node[AHEAD]."""
    bits = list(map(letter_bit, slots))
    one_step = [END] * len(slots)
    for a, b in touching:
        one_step[a] |= bits[b]
        one_step[b] |= bits[a]
    blocks = list(map(lshift, one_step, map(block_start, slots)))
    two_steps = [0] * len(slots)
    for a, b in touching:
        two_steps[a] |= blocks[b]
        two_steps[b] |= blocks[a]
    return two_steps


def _search(graph: WordGraph, letters: list[str], shape: _Shape, found: dict[str, Path]) -> None:
    neighbours, touching, steps = shape
    slots = [graph.slots.get(letter, NOWHERE) for letter in letters]
    offered = _two_steps(slots, touching)
    repeats = 0

    def extend(parent: Node, cells: Iterable[int], prefix: str, path: Path) -> None:
        nonlocal repeats
        for cell in cells:
            if (node := parent[slots[cell]]) is None:
                continue
            if node[IS_WORD]:
                word = prefix + letters[cell]
                if word not in found:
                    found[word] = path + steps[cell]
                elif (repeats := repeats + 1) > MAX_REPEATS:
                    raise _TooManyRepeats
            if node[AHEAD] & offered[cell]:
                slot, slots[cell] = slots[cell], NOWHERE
                extend(node, neighbours[cell], prefix + letters[cell], path + steps[cell])
                slots[cell] = slot

    extend(graph.root, range(len(letters)), "", ())
    # It refers to itself, so it and all it holds would otherwise wait for the garbage collector.
    extend = None  # type: ignore[assignment]
