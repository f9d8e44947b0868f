"""Finds every word on a Boggle board, each with a path."""

from .scoring import score
from .search import Solver, solve

__all__ = ["Solver", "score", "solve"]
