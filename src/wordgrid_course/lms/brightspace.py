"""Brightspace. Its download holds none of the ids in its sheet."""

import re
from collections.abc import Sequence

from .csv_text import Row
from .sheet import Sheet, squeezed_heading
from .system import NamedFile, System


class BrightspaceSheet(Sheet):
    system = "Brightspace"
    _grade_heading = r"points grade|<Numeric"
    needs_commas = True
    about_exporting = ", with Username, First Name and Last Name ticked"

    @staticmethod
    def recognises(header: Row, below: Sequence[Row]) -> bool:
        headings = map(squeezed_heading, header.cells)
        return any(
            h in ("endoflineindicator", "orgdefinedid") or "pointsgrade" in h for h in headings
        )


class Brightspace(System):
    name = "Brightspace"
    file_name = re.compile(
        r"(?P<key>\d+)-(?P<box>\d+) ?- (?P<name>[^/]*?) ?- "
        r"(?P<time>(?:[^-/]*\d{4}[^-/]*?|\d{4}-\d\d-\d\d) \d{1,4}(?:\s?[AaPp]\.?\s?[Mm]\.?)?)"
        r"(?: ?\(\d+\))?(?:/| - )(?P<file>.+)"
    )
    sheet = BrightspaceSheet
    has_usernames = False
    has_usernames_in_names = True

    def settle_keys(self, files: list[NamedFile]) -> None:
        """The first number is the student's. Should names share one, take both numbers."""
        names: dict[str, set[str]] = {}
        for parts, _ in files:
            names.setdefault(parts["key"], set()).add(parts["name"])
        for parts, _ in files:
            if len(names[parts["key"]]) > 1:
                parts["key"] += f"-{parts['box']}"
