"""The hidden tests: the visible checks' judges, on many more cases."""

from .checking import check

__all__ = ["check"]
