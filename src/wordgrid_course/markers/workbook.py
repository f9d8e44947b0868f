"""Writes one marker's workbook."""

import functools
import io
import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet.datavalidation import DataValidation

from ..gradebook.marks import PartMarks
from .work import is_prose, marked_cells

TICKET, MARK, COMMENT = "Ticket", "Mark", "Comment"
_WIDTHS = {TICKET: 11, "Answer": 82, "Students": 9, "Out of": 7, MARK: 7, COMMENT: 40}
_ADVICE = (
    "Fill in the yellow cells, and send this file back. A row's mark goes to everyone who gave "
    "that answer. Students read the comment, which may use Markdown."
)
_WRAP_AT = 80
# A row cannot be taller than 409 points, so a long answer goes on in the next.
_MOST_LINES, _LINE_POINTS = 26, 15
_TEXT = functools.partial(Font, name="Calibri", size=11)
_CODE = Font(name="Courier New", size=9)
_LINE = Side("thin", color="BBBBBB")


@dataclass(frozen=True)
class DealtAnswer:
    """One answer, however many students gave it."""

    ticket: str
    part: PartMarks
    answer: str
    about: str
    students: int
    comment: str


def workbook(entries: Sequence[DealtAnswer]) -> bytes:
    book = Workbook()
    sheet: Any = book.active
    sheet.title, sheet.freeze_panes = "Marking", "A3"
    sheet.page_setup.orientation = "landscape"
    sheet.page_setup.fitToHeight, sheet.sheet_properties.pageSetUpPr.fitToPage = 0, True
    rows = _Rows(sheet)
    rows.add(["", _ADVICE], _TEXT(italic=True))
    rows.add(list(_WIDTHS), _TEXT(bold=True, color="FFFFFF"), "1F4E79")
    for letter, width in zip("ABCDEF", _WIDTHS.values(), strict=True):
        sheet.column_dimensions[letter].width = width
    for _, group in groupby(entries, key=lambda entry: (entry.part.notebook, entry.part.id)):
        _add_part(rows, list(group))
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


class _Rows:
    def __init__(self, sheet: Any) -> None:
        self.sheet, self.count = sheet, 0

    def add(self, values: Sequence[str | float], font: Font | None = None, fill: str = "") -> Any:
        """The second value is the long one, and gets `font`. Returns the first row's cells."""
        first = self.count + 1
        for text, lines in _pages(str(values[1])):
            self.count += 1
            shown = [values[0], text, *values[2:]] if self.count == first else ["", text]
            for column in range(1, len(_WIDTHS) + 1):
                cell = self.sheet.cell(self.count, column)
                _put(cell, shown[column - 1] if column <= len(shown) else "")
                cell.alignment = Alignment(vertical="top", wrap_text=True)
                if font and (fill or column == 2):
                    cell.font = font
                if fill:
                    cell.fill = PatternFill("solid", fgColor=fill)
            self.sheet.row_dimensions[self.count].height = _LINE_POINTS * lines + 6
        return [self.sheet.cell(first, column) for column in range(1, len(_WIDTHS) + 1)]


def _add_part(rows: _Rows, entries: list[DealtAnswer]) -> None:
    part, question = entries[0].part, entries[0].part.question
    maximum = sum(cell.maximum for cell in marked_cells(part))
    rows.add(["Question", part.title], _TEXT(bold=True), "DDEBF7")
    advice = "The grader is unsure of these. Enter the part's whole mark, or leave it blank."
    if (text := question.text if question else advice) not in ("", part.title):
        rows.add(["", text], None, "DDEBF7")
    if question and question.scheme:
        rows.add(["Guide", question.scheme], _CODE if question.is_code else None, "EEEEEE")
    limits = DataValidation("decimal", "0", str(maximum), operator="between", allow_blank=True)
    limits.error, limits.showErrorMessage = f"Enter a number from 0 to {maximum:g}.", True
    rows.sheet.add_data_validation(limits)
    for entry in entries:
        values = (
            entry.ticket,
            entry.answer or "(nothing)",
            entry.students,
            maximum,
            "",
            entry.comment,
        )
        cells = rows.add(values, None if is_prose(part) else _CODE)
        for cell in cells:
            cell.border = Border(top=_LINE)
        mark, comment = cells[-2:]
        for cell in mark, comment:
            cell.fill, cell.border = PatternFill("solid", fgColor="FFF8D6"), Border(*[_LINE] * 4)
        comment.number_format = "@"  # or a comment that starts with - is taken for a formula
        limits.add(mark)
        if entry.about:
            rows.add(["", entry.about], _TEXT(italic=True, color="9C3D00"))


def _put(cell: Any, value: str | float) -> None:
    if not isinstance(value, str):
        cell.value = value
    elif value:
        cell.value = (
            ILLEGAL_CHARACTERS_RE.sub("\ufffd", value).replace("\ufffe", "").replace("\uffff", "")
        )
        # It stays text, even if it starts with = and is edited.
        cell.data_type, cell.quotePrefix = "s", True


def _pages(text: str) -> Iterator[tuple[str, int]]:
    """Pieces that fit a row, each with the number of lines that it takes."""
    page, height = list[str](), 0
    most = _WRAP_AT * (_MOST_LINES - 1)
    for line in text.split("\n"):
        for piece in textwrap.wrap(line, most) if len(line) > most else [line]:
            lines = max(1, math.ceil(len(piece) / _WRAP_AT))
            if height + lines > _MOST_LINES:
                yield "\n".join(page), height
                page, height = [], 0
            page.append(piece)
            height += lines
    yield "\n".join(page), height
