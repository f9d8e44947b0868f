"""Finds every word on a Boggle board, each with a path."""

from .puzzles.scoring import score
from .puzzles.search import Solver, solve

__all__ = ["Solver", "score", "solve"]
