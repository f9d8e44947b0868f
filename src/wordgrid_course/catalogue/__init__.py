"""Model-written solutions, wrong and right, that test the tests."""

from .reading import Solution, entries, held_out, read_entries

__all__ = ["Solution", "entries", "held_out", "read_entries"]
