"""CSV text that remembers where each cell is, so that one can change and no other byte does.

The csv module cannot do that: it forgets quoting and line ends.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..errors import UserError
from ..files import DOCUMENTS, decode

MAX_MEGABYTES = 50
_LINE_END = re.compile(r"\r\n|\r|\n|\Z")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    spans: list[tuple[int, int]]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class CsvText:
    path: Path
    text: str
    encoding: str
    mark: bytes = b""

    def rows(self, delimiter: str) -> Iterator[Row]:
        """The rows that are not empty."""
        text, end = self.text, re.escape(delimiter) + r"\r\n"
        cell = re.compile(rf' *"((?:[^"]++|"")*+)" *(?![^{end}])|([^{end}]*)')
        position, line = len(text) - len(text.lstrip("\ufeff")), 1
        while position < len(text):
            start, cells, spans = position, [], []
            while True:
                match = cell.match(text, position)
                assert match
                value = match[2] if match[1] is None else match[1].replace('""', '"')
                cells.append(_plain(value))
                spans.append(match.span())
                position = match.end() + 1
                if text[match.end() : position] != delimiter:
                    break
            position += text.startswith("\r\n", match.end())
            if any(cells):
                yield Row(line, cells, spans)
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


def _plain(value: str) -> str:
    if not value.isascii():
        value = unicodedata.normalize("NFC", re.sub("[\ufeff\u200b\u200e\u200f]", "", value))
    value = " ".join(value.replace("\x1a", "").split())
    # Two ways in which spreadsheets are told to keep leading zeros.
    kept = re.fullmatch(r"""="(.*)"|'(\d+)""", value)
    return (kept[1] or kept[2] or "") if kept else value


def read_csv(path: Path) -> CsvText:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Give the path of the sheet from your LMS.")
    if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
        raise UserError(f"{path} is over {MAX_MEGABYTES} MB. Export only this assignment's column.")
    data = path.read_bytes()
    if data.startswith(DOCUMENTS):
        raise UserError(
            f"{path} is a workbook or an archive, not CSV text. Export it from your LMS as CSV, "
            'or use Save As, "CSV UTF-8" in Excel.'
        )
    decoded = decode(data)
    return CsvText(path, decoded.text, decoded.encoding, decoded.mark)
