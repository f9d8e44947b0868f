"""The hidden tests: the visible checks' judges, on many more cases."""

from .checking import check
from .comparing import compare

__all__ = ["check", "compare"]
