"""An edit to a cell's text, and the cell after some edits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ..checking.wording import shorten


class Change(NamedTuple):
    """Replaces the characters from `start` up to `end`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Kind:
    """`note` says what was wrong with the line; `{old}` and `{new}` stand for the changed text.

    Only a slip may be mended for marks: any other edit could supply an idea, and only points.
    What is `certain` is a fault wherever it stands, so it is mended everywhere at once.
    A `long_shot` has so many forms that one may help by chance, so it has to help a great deal.
    """

    label: str
    note: str
    is_slip: bool = True
    certain: bool = False
    long_shot: bool = False


@dataclass(frozen=True)
class Edit:
    """`lines` are those that it shows to be at fault."""

    kind: Kind
    changes: tuple[Change, ...]
    lines: tuple[int, ...]

    def note(self, text: str) -> str:
        start, end, new = self.changes[0]
        return self.kind.note.format(old=shorten(text[start:end], 60), new=shorten(new, 60))


@dataclass(frozen=True)
class Draft:
    """`origins` has, for each line of the text, its number in the student's cell."""

    text: str
    origins: tuple[int, ...]

    @classmethod
    def of(cls, cell: str) -> "Draft":
        return cls(cell, tuple(range(1, cell.count("\n") + 2)))

    def origin(self, line: int) -> int:
        return self.origins[min(max(line, 1), len(self.origins)) - 1]

    def edited(self, changes: Iterable[Change]) -> "Draft":
        text, origins = self.text, list(self.origins)
        for start, end, new in sorted(changes, reverse=True):
            first, gone = text.count("\n", 0, start), text.count("\n", start, end)
            if (added := new.count("\n")) != gone:
                origins[first : first + gone + 1] = [origins[first]] * (added + 1)
            text = text[:start] + new + text[end:]
        return Draft(text, tuple(origins))


def applied(text: str, changes: Iterable[Change]) -> str:
    for start, end, new in sorted(changes, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def joined(edits: Sequence[Edit]) -> Edit | None:
    """One edit that makes them all, unless they overlap."""
    changes = sorted(change for edit in edits for change in edit.changes)
    if any(one.end >= other.start for one, other in pairwise(changes)):
        return None
    lines = dict.fromkeys(line for edit in edits for line in edit.lines)
    return Edit(edits[0].kind, tuple(changes), tuple(lines))
