"""Boggle's own scoring."""

from collections.abc import Iterable

POINTS_BY_LENGTH = (0, 0, 0, 1, 1, 2, 3, 5, 11)


def score(words: Iterable[str]) -> int:
    """3 or 4 letters earn 1 point; 5, 6 and 7 earn 2, 3 and 5; longer words earn 11."""
    return sum(POINTS_BY_LENGTH[min(len(word), len(POINTS_BY_LENGTH) - 1)] for word in words)
