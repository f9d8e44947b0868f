"""Understands words, seeds and boards as people type or paste them."""

import re
import unicodedata

from .validation import checked_grid

_SEPARATORS = re.compile(r"[,;|/\t\n\r\v\f\x85\u2028\u2029，、；،•·]")
_NUMBERING = re.compile(r"(?<!\S)\(?\d{1,4}[.)](?=\s|[^\W\d])")
_DECORATION = re.compile(r"""^[\s"'“”‘’«»()\[\]{}*#>–—-]+|[\s"'“”‘’«»()\[\]{}*.:]+$""")


def puzzle_words(text: str) -> list[str]:
    """`"Earl Grey, CAFÉ"` gives `["earlgrey", "café"]`: lower case, one of each, in order."""
    return list(labelled_words(text))


def labelled_words(text: str) -> dict[str, str]:
    """Each puzzle word, with the way it was typed.

    Commas, semicolons, tabs and new lines separate entries, and an entry may be a phrase. In
    text with none of these, spaces separate. Numbering, bullets and punctuation are dropped.
    """
    text = _NUMBERING.sub("\n", unicodedata.normalize("NFC", text))
    entries = [entry for entry in _SEPARATORS.split(text) if entry.strip()]
    if len(entries) == 1 and "," not in text:
        entries = entries[0].split()
    words: dict[str, str] = {}
    for entry in entries:
        if word := _letters(entry):
            words.setdefault(word, _DECORATION.sub("", " ".join(entry.split())))
    return words


def _letters(entry: str) -> str:
    # NFKC undoes the ligatures of text copied from a PDF. İ would lower-case to two characters.
    plain = unicodedata.normalize("NFKC", entry.replace("™", "").replace("´", ""))
    lower = plain.replace("İ", "i").lower()
    return "".join(x for x in lower if unicodedata.category(x)[0] in "LMN" and x != "\ufe0f")


def typed_seed(text: str) -> int | None:
    """The whole number in the text, or None when it is something else."""
    try:
        return int(text.replace("−", "-"))
    except ValueError:
        return None


def typed_board(text: str) -> list[str]:
    """The rows of `"lite/rnhs"`, `"lite rnhs"` or `"L I T E, R N H S"`; ValueError if ragged."""
    rows = [row for row in _SEPARATORS.split(text.replace("\t", " ")) if row.strip()]
    if len(rows) == 1 and any(len(piece) > 1 for piece in rows[0].split()):
        rows = rows[0].split()
    rows = [unicodedata.normalize("NFC", re.sub(r"""[\s"'\[\]]""", "", row)) for row in rows]
    if not any(rows):
        raise ValueError("Type the board's rows with / between them, like lite/rnhs/yjed/iaye.")
    return checked_grid([row for row in rows if row])
