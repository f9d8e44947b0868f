"""Finds a sheet's separator and row of headings, and tells from them which LMS made it."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from ..errors import UserError
from ..roster import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE
from .layouts import ID_HEADINGS, PARTICIPANT, Sheet, first_filled, is_time, squeezed
from .text import Row, read_text

_DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 30


def read_sheet(path: Path) -> Sheet:
    file = read_text(path)
    found = []
    for delimiter in _DELIMITERS:
        top = list(islice(file.rows(delimiter), _MOST_TITLE_ROWS + 3))
        for index, row in enumerate(top[:_MOST_TITLE_ROWS]):
            system = _system(row, top[index + 1 : index + 4])
            is_header = len(row.cells) > 1 and any(
                squeezed(cell) in ID_HEADINGS for cell in row.cells
            )
            if system or is_header:
                found.append((system is None, -sum(map(bool, row.cells)), index, delimiter, system))
    if not found:
        raise UserError(
            f"{path} has no row of headings that says who each student is (such as ID, Username, "
            "Identifier or OrgDefinedId). Use the sheet as your LMS exports it."
        )
    _, _, index, delimiter, system = min(found, key=lambda option: option[:3])
    header, *rows = list(file.rows(delimiter))[index:]
    sheet = Sheet(file, delimiter, system, header, [], has_title=index > 0)
    for row in rows:
        if any(row.cells[len(header.cells) :]):
            raise UserError(
                f"{path}, line {row.line} has more cells than there are headings, so its columns "
                f"cannot be trusted. Put quotes around any cell with {delimiter!r} in it."
            )
        if system == CANVAS and "pointspossible" in map(squeezed, row.cells):
            sheet.points_row = row
        elif row.cells != header.cells and _is_a_students(sheet, row):
            sheet.rows.append(row)
    if not sheet.rows:
        raise UserError(f"{path} lists no students. Export it again, with everyone selected.")
    return sheet


def _is_a_students(sheet: Sheet, row: Row) -> bool:
    if sheet.system == MOODLE:
        return bool(PARTICIPANT.fullmatch(row[sheet.key_column or 0]))
    return any(row[column] for column in (*sheet.id_columns, *sheet.name_columns))


def _system(header: Row, below: Sequence[Row]) -> str | None:
    headings = set(map(squeezed, header.cells))
    if len(headings - {""}) < 2:
        return None
    if (
        "id" in headings
        and headings & {"student", "lastname"}
        and headings & {"section", "sisuserid"}
    ):
        return CANVAS
    if headings & {"endoflineindicator", "orgdefinedid"} or any(
        "pointsgrade" in h for h in headings
    ):
        return BRIGHTSPACE
    if any(re.search(r"\] ?\| ?\d+$", cell) for cell in header.cells):
        return BLACKBOARD
    first = first_filled(header)
    is_worksheet = (
        len(headings) > 5
        and below
        and not headings & {"student", "submittedat"}
        and (squeezed(header[first]) == "id" or squeezed(header[first]) not in ID_HEADINGS)
        and not PARTICIPANT.fullmatch(header[first])
        and re.fullmatch(r"(\D{5,}|[^\x00-\x7f]+ ?)\d+", below[0][first])
        and any(cell == "-" or is_time(cell) for cell in below[0].cells)
    )
    return MOODLE if "identifier" in headings or is_worksheet else None
