"""CSV text that remembers where each cell is, so that one can change and no other byte does.

The csv module cannot do that: it forgets quoting and line ends.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from ..errors import UserError
from ..files import DOCUMENTS, decode
from ..tables import inert
from .workbooks import worksheets

MAX_MEGABYTES = 50
_LINE_END = re.compile(r"\r\n|\r|\n|\Z")


@dataclass(frozen=True)
class Row:
    """`cells` are tidied for comparing. `raw` has the same cells as typed, with line breaks."""

    line: int
    cells: list[str]
    spans: list[tuple[int, int]]
    raw: list[str] = field(default_factory=list)

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class CsvText:
    path: Path
    text: str
    encoding: str
    mark: bytes = b""
    delimiters: ClassVar[str] = ",;\t|"  # that it may have

    def rows(self, delimiter: str) -> Iterator[Row]:
        """The rows that are not empty."""
        text, end = self.text, re.escape(delimiter) + r"\r\n"
        cell = re.compile(rf' *"((?:[^"]++|"")*+)" *(?![^{end}])|([^{end}]*)')
        position, line = len(text) - len(text.lstrip("\ufeff")), 1
        while position < len(text):
            start, raw, spans = position, [], []
            while True:
                match = cell.match(text, position)
                assert match
                raw.append(match[2] if match[1] is None else match[1].replace('""', '"'))
                spans.append(match.span())
                position = match.end() + 1
                if text[match.end() : position] != delimiter:
                    break
            position += text.startswith("\r\n", match.end())
            if any(cells := [_plain(value) for value in raw]):
                yield Row(line, cells, spans, raw)
            line += len(_LINE_END.findall(text, start, position)) - 1

    def with_cells(
        self, delimiter: str, column: int, values: Mapping[int, tuple[Row, str]]
    ) -> bytes:
        """The file again, with new numbers in one column. `values` is by line."""
        pieces, position = [], 0
        for _, (row, value) in sorted(values.items()):
            missing = column + 1 - len(row.spans)
            start, end = (row.spans[-1][1],) * 2 if missing > 0 else row.spans[column]
            all_quoted = all(self.text.startswith('"', a) for a, b in row.spans if a < b)
            if delimiter in value or all_quoted or self.text.startswith('"', start, end):
                value = f'"{value}"'
            pieces += [self.text[position:start], delimiter * missing, value]
            position = end
        return self.mark + "".join([*pieces, self.text[position:]]).encode(self.encoding)


class WorksheetText(CsvText):
    """A worksheet as CSV text. It has no bytes to keep, so it is written afresh."""

    delimiters = ","

    def with_cells(
        self, delimiter: str, column: int, values: Mapping[int, tuple[Row, str]]
    ) -> bytes:
        table = []
        for row in self.rows(","):
            # Text that a workbook holds as text would be a formula in a CSV file.
            cells = [cell if re.fullmatch(r"[-+\d.,]*", cell) else inert(cell) for cell in row.raw]
            if row.line in values:
                cells[column] = values[row.line][1]
            table.append(cells)
        text = _as_csv(table)
        return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _as_csv(rows: list[list[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _plain(value: str) -> str:
    if not value.isascii():
        value = unicodedata.normalize("NFC", re.sub("[\ufeff\u200b\u200e\u200f]", "", value))
    value = " ".join(value.replace("\x1a", "").split())
    # Two ways in which spreadsheets are told to keep leading zeros.
    kept = re.fullmatch(r"""="(.*)"|'(\d+)""", value)
    return (kept[1] or kept[2] or "") if kept else value


def read_csv(path: Path) -> CsvText:
    """Of a workbook, the first worksheet that holds anything, with commas between its cells."""
    return read_tables(path)[0]


def read_tables(path: Path) -> list[CsvText]:
    """A CSV file, or each visible worksheet of a workbook."""
    if not path.is_file():
        raise UserError(f"There is no file {path}. Check its name and folder.")
    if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
        raise UserError(f"{path} is over {MAX_MEGABYTES} MB. Export only this assignment's column.")
    data = path.read_bytes()
    if data.startswith(DOCUMENTS):
        return [WorksheetText(path, _as_csv(rows), "utf-8") for rows in worksheets(path, data)]
    decoded = decode(data)
    return [CsvText(path, decoded.text, decoded.encoding, decoded.mark)]
