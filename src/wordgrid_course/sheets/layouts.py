"""Which of a sheet's columns hold what."""

import re
from dataclasses import dataclass
from functools import cached_property

from ..errors import UserError
from ..lateness.times import read_time
from ..roster import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE
from .text import Row, Text

ID_HEADINGS = (
    "id", "sisuserid", "sisloginid", "username", "orgdefinedid", "idnumber", "studentid",
    "student", "login", "userid", "email", "emailaddress", "lmsid",
)  # fmt: skip
_NAMES = ("student", "name", "fullname", "firstname", "lastname", "surname")
_TIMES = ("submittedat", "lastmodifiedsubmission", "timestamp", "submitted", "datesubmitted")
_OURS = re.compile(r"word\W*(games?|search|grid)|boggle", re.IGNORECASE)
_GRADE_HEADINGS = {
    CANVAS: r"\(\d+\)$",
    BLACKBOARD: r"\| ?\d+$",
    BRIGHTSPACE: r"points grade|<Numeric",
}
PARTICIPANT = re.compile(r"(\D+?) ?(\d+)")


def squeezed(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def read_number(text: str) -> float | None:
    match = re.fullmatch(r"-?\d+(?:[.,]\d+)?", text, re.ASCII)
    return float(text.replace(",", ".")) if match else None


@dataclass
class Sheet:
    file: Text
    delimiter: str
    system: str | None
    header: Row
    rows: list[Row]  # the students'
    has_title: bool
    points_row: Row | None = None

    @cached_property
    def _headings(self) -> list[str]:
        return [squeezed(heading) for heading in self.header.cells]

    def columns(self, *headings: str) -> list[int]:
        return [index for index, heading in enumerate(self._headings) if heading in headings]

    @cached_property
    def key_column(self) -> int | None:
        """Where the LMS repeats what its download calls each student."""
        # Moodle and Blackboard translate their headings, but keep their order.
        if self.system == MOODLE:
            return (self.columns("identifier") or [first_filled(self.header)])[0]
        if self.system == BLACKBOARD:
            return (self.columns("username") or [first_filled(self.header) + 2])[0]
        return self.columns("id")[0] if self.system == CANVAS else None

    @cached_property
    def id_columns(self) -> list[int]:
        columns = self.columns(*ID_HEADINGS)
        if self.system == BLACKBOARD and self.key_column not in columns:
            columns.append(self.key_column or 0)
        return columns

    @cached_property
    def name_columns(self) -> list[int]:
        first = first_filled(self.header)
        by_place = {MOODLE: [first + 1], BLACKBOARD: [first, first + 1]}
        places = by_place.get(self.system or "", [])
        return self.columns(*_NAMES) or [c for c in places if c not in self.id_columns]

    def name(self, row: Row) -> str:
        return " ".join(row[column] for column in self.name_columns if row[column])

    def label(self, row: Row) -> str:
        name = self.name(row)
        columns = self.id_columns if self.key_column is None else [self.key_column]
        key = next((row[column] for column in columns if row[column] not in ("", name)), "")
        return f"line {row.line}: {f'{name} ({key})' if name and key else name or key}"

    @cached_property
    def _moodle_maximum_column(self) -> int | None:
        """In any language, the last column with one number all the way down."""
        same = [
            column
            for column in range(len(self.header.cells))
            if len({row[column] for row in self.rows}) == 1 and read_number(self.rows[0][column])
        ]
        columns = self.columns("maximumgrade") or ([] if self.columns("grade") else same)
        return columns[-1] if columns else None

    def grade_column(self, wanted: str | None = None) -> int:
        options = self._grade_columns()
        if wanted:
            everything = range(len(self.header.cells))
            exact = [c for c in everything if self._headings[c] == squeezed(wanted)]
            chosen = exact or [c for c in options if squeezed(wanted) in self._headings[c]]
            problem = f"has {'several columns' if chosen else 'no column'} called {wanted!r}"
        else:
            chosen = [column for column in options if _OURS.search(self.header[column])]
            # A lone column that is named otherwise and holds marks is another assignment's.
            if (
                not chosen
                and len(options) == 1
                and (self.system == MOODLE or self._is_free(options[0]))
            ):
                chosen = options
            problem = "does not show which column is this assignment's"
        if len(chosen) == 1:
            if chosen[0] in (self.key_column, *self.id_columns, *self.name_columns):
                raise UserError(
                    f"{self.header[chosen[0]]!r} says who a student is. Name another column."
                )
            return chosen[0]
        if not options and not wanted:
            raise UserError(
                f"{self.file.path} has no column for points. Create the assignment in your LMS, "
                "graded in points, and export the sheet again; or name a column with --column."
            )
        names = "".join(f"\n  {self.header[column]}" for column in chosen or options)
        raise UserError(f"{self.file.path} {problem}. Name one with --column:{names}")

    def _is_free(self, column: int) -> bool:
        is_named_so = self._headings[column] in ("grade", "mark", "score", "points")
        return is_named_so or all(read_number(row[column]) is None for row in self.rows)

    def _grade_columns(self) -> list[int]:
        if self.system == MOODLE:
            maximum = self._moodle_maximum_column
            return (
                []
                if self.columns("scale")
                else self.columns("grade") or ([maximum - 1] if maximum else [])
            )
        others = {
            *self.id_columns,
            *self.name_columns,
            *self.columns("section", "endoflineindicator"),
        }
        columns = [c for c, heading in enumerate(self._headings) if heading and c not in others]
        pattern = _GRADE_HEADINGS.get(self.system or "", "")
        marked = [c for c in columns if re.search(pattern, self.header[c], re.IGNORECASE)]
        if self.system == CANVAS and not marked:
            marked = columns
        return [column for column in marked if not self._is_computed(column)]

    def _is_computed(self, column: int) -> bool:
        if self.points_row and "read only" in self.points_row[column]:
            return True
        return bool(re.search(r"^(Weighted )?Total \[|Pts: up to", self.header[column]))

    def maximum(self, column: int) -> float | None:
        if self.system == MOODLE and self._moodle_maximum_column is not None:
            stated = (read_number(row[self._moodle_maximum_column]) for row in self.rows)
            return next(filter(None, stated), None)
        if self.points_row:
            return read_number(self.points_row[column])
        match = re.search(r"(?i)(?:\[[^]:]*|Max ?Points): ?(\d+(?:[.,]\d+)?)", self.header[column])
        return read_number(match[1]) if match else None

    def time_column(self) -> int:
        columns = self.columns(*_TIMES)
        if not columns and self.system == MOODLE and self._moodle_maximum_column is not None:
            after = range(self._moodle_maximum_column, len(self.header.cells))
            columns = [c for c in after if any(is_time(row[c]) for row in self.rows)]
        if not columns:
            raise UserError(
                f"{self.file.path} has no hand-in times. Head their column submitted_at."
            )
        return columns[0]

    @property
    def has_decimal_commas(self) -> bool:
        rows = [*self.rows, *filter(None, [self.points_row])]
        marks = [cell for row in rows for cell in row.cells if re.fullmatch(r"\d+[.,]\d\d?", cell)]
        commas = sum("," in mark for mark in marks)
        return commas > len(marks) / 2 if marks else self.delimiter == ";"


def first_filled(row: Row) -> int:
    return next(index for index, cell in enumerate(row.cells) if cell)


def is_time(text: str) -> bool:
    try:
        read_time(text)
    except ValueError:
        return False
    return True
