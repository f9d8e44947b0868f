"""Reads a file of words, however an editor or a spreadsheet saved it."""

import codecs
import os
import unicodedata

MAX_MEGABYTES = 50

# UTF-32 comes first, because its mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_DOCUMENTS = (b"PK\x03\x04", b"%PDF-", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"\x89PNG")


def read_text(path: str | os.PathLike[str]) -> str:
    """The file's text. Raises OSError, or ValueError when it is too large or is not text."""
    with open(path, "rb") as file:
        data = file.read(MAX_MEGABYTES * 1_000_000 + 1)
    if len(data) > MAX_MEGABYTES * 1_000_000:
        raise ValueError(f"{path} is over {MAX_MEGABYTES} MB. Use a shorter list of words.")
    text = None if data.startswith(_DOCUMENTS) else _decoded(data)
    if text is None or "\0" in text:
        raise ValueError(f"{path} is not plain text. Save the words as a .txt file, one per line.")
    # Files that were joined end to end have byte-order marks in the middle too.
    return unicodedata.normalize("NFC", text.replace("\ufeff", "").rstrip("\x1a"))


def _decoded(data: bytes) -> str | None:
    encodings = [encoding for mark, encoding in _MARKS.items() if data.startswith(mark)][:1]
    if not encodings and b"\0" in data:
        zeros_come_first = data[::2].count(0) > data[1::2].count(0)
        encodings = ["utf-16-be" if zeros_come_first else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None
