"""Reads what a marker has entered, from their workbook or from a CSV file saved from it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import UserError
from ..lms.csv_text import Row, read_tables
from ..lms.sheet import read_number, squeezed_heading
from .workbook import COMMENT, MARK, TICKET

_BANDS = ("question", "guide", "ticket")


@dataclass(frozen=True)
class Reply:
    """`comment` is None if the file has no such column. `fault` says why it cannot be used."""

    path: Path
    ticket: str
    mark: str
    comment: str | None
    fault: str = ""

    @property
    def place(self) -> str:
        return f"{self.path.name}, {self.ticket}"

    def points(self, maximum: float) -> float | None:
        """Raises ValueError with the cause."""
        if not self.mark:
            return None
        given, slash, out_of = (piece.strip() for piece in self.mark.partition("/"))
        points = read_number(re.sub(r"^(?=[.,])", "0", given))
        if (
            points is None
            or (slash and read_number(out_of) != maximum)
            or not 0 <= points <= maximum
        ):
            raise ValueError(f"the mark {self.mark[:20]!r} is not a number from 0 to {maximum:g}")
        return points


def read_replies(path: Path) -> list[Reply]:
    found = []
    for table in read_tables(path):
        for rows in (list(table.rows(delimiter)) for delimiter in table.delimiters):
            headers = (n for n, row in enumerate(rows) if {TICKET, MARK} <= _columns(row).keys())
            if (start := next(headers, None)) is not None:
                found.append(list(_replies(path, rows[start], rows[start + 1 :])))
                break
    if not found:
        raise UserError(
            f"{path} has no columns headed {TICKET} and {MARK}. Use a workbook that "
            "`wordgrid deal` made, or a CSV file saved from one."
        )
    return [reply for replies in found for reply in replies]


def _columns(header: Row) -> dict[str, int]:
    headings = [squeezed_heading(cell).removesuffix("s") for cell in header.cells]
    return {n: headings.index(n.lower()) for n in (TICKET, MARK, COMMENT) if n.lower() in headings}


def _replies(path: Path, header: Row, rows: list[Row]) -> Iterator[Reply]:
    columns = _columns(header)
    for row in (row for row in rows if row.cells != header.cells):
        ticket, mark, comment = row[columns[TICKET]].capitalize(), row[columns[MARK]], None
        if COMMENT in columns:
            comment = "".join(row.raw[columns[COMMENT] :][:1]).replace("\r\n", "\n").strip()
        if ticket.lower() in ("", *_BANDS):
            if mark or comment:
                fault = "this was typed in a row that has no ticket"
                yield Reply(path, f"{(mark or comment or '')[:20]!r}", mark, comment, fault)
        elif any(row.cells[len(header.cells) :]):
            yield Reply(path, ticket, mark, comment, "the row has more cells than the headings")
        else:
            yield Reply(path, ticket, mark, comment)
