"""Model-written solutions, wrong and right, that test the tests."""

from .reading import Entry, entries, held_out, read_entries

__all__ = ["Entry", "entries", "held_out", "read_entries"]
