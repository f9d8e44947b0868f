"""The puzzle studio, for notebooks/puzzle_studio.ipynb."""

from .puzzles.studio import puzzleStudio

__all__ = ["puzzleStudio"]
