"""Makes word search puzzles. `wordPuzzle.generatePuzzle` is the public way in."""

from .build import MAX_SIDE, MAX_WORDS, make_puzzle
from .puzzle import ALL_DIRECTIONS, FORWARD_OR_DOWN, STRAIGHT, Direction, Placement, Puzzle
from .themes import THEMES

__all__ = [
    "ALL_DIRECTIONS",
    "FORWARD_OR_DOWN",
    "MAX_SIDE",
    "MAX_WORDS",
    "STRAIGHT",
    "THEMES",
    "Direction",
    "Placement",
    "Puzzle",
    "make_puzzle",
]
