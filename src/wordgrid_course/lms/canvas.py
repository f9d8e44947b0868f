"""Canvas."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from ..course.roster import StudentRecord
from .csv_text import Row
from .sheet import Sheet, read_number, squeezed_heading
from .system import NamedFile, System

# What feedback can be made into, best first, with how a name that opens as that ends.
_FORMS = {"html": r"\.html?", "ipynb": r"\.ipynb(?:\.json|\.txt)?", "zip": r"\.zip"}
# What follows the user's number, if the number before that ended a group's name.
_AFTER_USER = re.compile(r"(?:(?P<serial>[1-9]\d{2,19})_|(?=(?:text|link)\.html$))(?P<file>.+)")


class CanvasSheet(Sheet):
    system = "Canvas"
    _grade_heading = r"\(\d+\)$"
    _whole_name_headings = ("student",)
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
    takes_feedback = True
    about_times = "Use Canvas's own late policy, or supply times with --times FILE."

    def settle_keys(self, files: list[NamedFile]) -> None:
        """A group's name may end in a number, and a student's own file name may start with one.

        So `a_1_1042_5001_x` is user 1's file `5001_x`, or else `x` from user 1042 in group `a_1`.
        """
        by_start, names, file_digits = defaultdict(list), defaultdict(set), set()
        for parts, _ in files:
            by_start[parts["name"], parts["key"]].append(parts)
            names[parts["key"]].add(parts["name"])
            if not _AFTER_USER.fullmatch(parts["file"]):
                file_digits.add(len(parts["serial"] or ""))
        for (name, key), same in by_start.items():
            rests = [rest for parts in same if (rest := _AFTER_USER.fullmatch(parts["file"]))]
            user, *others = {parts["serial"] for parts in same}
            if others or len(rests) < len(same) or not (user and key.isdigit()) or same[0]["late"]:
                continue
            serials = {rest["serial"] or "" for rest in rests}
            # No user has two names, and no file has two.
            is_certain = len(names[key]) > 1 or len(serials) > 1
            # Users' numbers are seldom so short, and one download's files have numbers alike.
            is_a_file = len(user) in file_digits and len(min(serials)) not in file_digits
            if is_certain or (len(key) < 3 <= len(user) and not is_a_file):
                for parts, rest in zip(same, rests, strict=True):
                    parts.update(rest.groupdict(), name=f"{name}_{key}", key=user)
        for parts, _ in files:
            if re.search(r"\d", parts["name"] or ""):
                parts["name"] = ""  # a group's, and no person's

    def why_unlisted(self, key: str) -> str:
        return "Canvas hid who this is" if key.startswith("anon_") else super().why_unlisted(key)

    def feedback_name(self, record: StudentRecord, stem: str) -> str:
        """Canvas wants the number of a file last handed in, and shows that file's name."""
        latest = max(record.attempts, key=lambda attempt: attempt.serial or 0, default=None)
        # It takes the first two numbers for the user and the file, unless the name starts "anon_".
        name = re.sub(r"[\W\d_]", "", record.name)
        who = f"{name if name not in ('', 'anon') else 'student'}_{record.key}"
        who = record.key if record.key.startswith("anon_") else who
        for form, ending in _FORMS.items():
            pattern = rf"(?i)(?<![^\W_]){re.escape(record.key)}_(\d+)_[^/]*{ending}$"
            for path in latest.files.values() if latest and latest.serial else ():
                if found := re.search(pattern, path):
                    return f"{who}_{found[1]}_{stem}.{form}"
        return ""
