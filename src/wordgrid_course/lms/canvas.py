"""Canvas."""

import re
from collections.abc import Sequence
from functools import cached_property

from ..course.roster import StudentRecord
from .csv_text import Row
from .sheet import Sheet, read_number, squeezed_heading
from .system import System


class CanvasSheet(Sheet):
    system = "Canvas"
    _grade_heading = r"\(\d+\)$"
    needs_utf8 = True
    about_penalties = "These marks include late penalties. Turn off Canvas's own late policy."

    @staticmethod
    def recognises(header: Row, below: Sequence[Row]) -> bool:
        found = set(map(squeezed_heading, header.cells))
        return bool(
            "id" in found and found & {"student", "lastname"} and found & {"section", "sisuserid"}
        )

    @cached_property
    def key_column(self) -> int | None:
        return self.columns("id")[0]

    @cached_property
    def _points_row(self) -> Row:
        rows = (row for row in self.body if "pointspossible" in map(squeezed_heading, row.cells))
        return next(rows, Row(0, [], []))

    def _is_a_students(self, row: Row) -> bool:
        return row is not self._points_row and super()._is_a_students(row)

    def _grade_columns(self) -> list[int]:
        columns = super()._grade_columns() or self._other_columns()
        return [column for column in columns if "read only" not in self._points_row[column]]

    def maximum(self, column: int) -> float | None:
        return read_number(self._points_row[column])


class CanvasLms(System):
    name = "Canvas"
    file_name = re.compile(
        r"(?:(?P<name>[^/]*?)[_-])??(?P<late>(?<![^\W_])(?:LATE|late)_)?"
        r"(?P<key>anon_[A-Za-z0-9]{5}|(?<=_)\d+)_(?:(?P<serial>\d{1,20})_|(?=(?:text|link)\.html))"
        r"(?P<file>.+)"
    )
    sheet = CanvasSheet
    has_usernames = False
    about_times = "Use Canvas's own late policy, or supply times with --times FILE."

    def why_unlisted(self, key: str) -> str:
        return "Canvas hid who this is" if key.startswith("anon_") else super().why_unlisted(key)

    def feedback_name(self, record: StudentRecord, page: str) -> str:
        """Canvas reads the first two numbers as the student and one of their submitted files."""
        serial = max((attempt.serial or 0 for attempt in record.attempts), default=0)
        name = re.sub(r"[\W\d_]", "", record.name) or "student"
        return f"{name}_{record.key}_{serial}_{page}" if serial else ""
