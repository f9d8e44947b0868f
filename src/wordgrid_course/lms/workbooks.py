"""Reads an Excel workbook's cells as text."""

import io
import re
import warnings
import zipfile
from datetime import datetime
from pathlib import Path
from typing import Any

from ..errors import UserError

MAX_UNPACKED_MEGABYTES = 30
MAX_ROWS, MAX_CELLS = 100_000, 1_000_000
_SMALLER = "Delete the rows and columns that are not needed, or save it as CSV."


def worksheets(path: Path, data: bytes) -> list[list[list[str]]]:
    """The rows of each visible worksheet that holds anything, or else one without rows."""
    from openpyxl import load_workbook

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > MAX_UNPACKED_MEGABYTES * 1_000_000:
            raise UserError(f"{path} unpacks to over {MAX_UNPACKED_MEGABYTES} MB. {_SMALLER}")
        # openpyxl warns of features that it would lose in saving, which nothing here does.
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            tables = [_rows(path, s) for s in book.worksheets if s.sheet_state == "visible"]
    except UserError:
        raise
    except Exception:  # openpyxl has no one exception for a file that it cannot read
        raise UserError(
            f"{path} is neither CSV text nor a readable .xlsx workbook. Export it again, or use "
            'Save As, "CSV UTF-8" or .xlsx without a password.'
        ) from None
    return [rows for rows in tables if any(rows)] or [[]]


def _rows(path: Path, sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut cells off.
    rows, width, seen = [], 0, 0
    for cells in sheet.iter_rows():
        row = [_text(cell) for cell in cells]
        while row and not row[-1]:
            row.pop()
        rows.append(row)
        width, seen = max(width, len(row)), seen + len(cells)
        if len(rows) > MAX_ROWS or max(seen, len(rows) * width) > MAX_CELLS:
            raise UserError(
                f"{path} has a worksheet of over {MAX_CELLS:,} cells or {MAX_ROWS:,} rows. "
                + _SMALLER
            )
    return [row and row + [""] * (width - len(row)) for row in rows]


def _text(cell: Any) -> str:
    if isinstance(value := cell.value, datetime):
        # A date alone must not pass for its midnight.
        has_clock = value.time() != datetime.min.time() or "h" in cell.number_format.lower()
        return value.isoformat(" ", "seconds") if has_clock else value.date().isoformat()
    if type(value) in (int, float):
        if "%" in cell.number_format:
            return f"{value * 100:.15g}%"
        # An id's leading zeros may be only in the cell's format.
        digits = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0
        return f"{value:.15g}".zfill(digits)
    return "" if value is None else str(value).replace("_x000D_", "\r")
