"""Understands words, seeds and boards as people type or paste them."""

import re
import unicodedata

from .validation import checked_grid

_SEPARATORS = ",;|/\t，、；،•"
_NUMBERING = re.compile(r"(?<!\S)\(?\d{1,4}[.)](?=\s|[^\W\d])")
_QUOTES = "\"' "
_DECORATION = _QUOTES + "“”‘’«»[]{}*·#>–—-.:"
_WORDS_IN_A_PHRASE = 3


def labelled_words(text: str) -> dict[str, str]:
    """Each puzzle word, with the way it was typed: "Earl Grey" is hidden as "earlgrey"."""
    words: dict[str, str] = {}
    for entry in entries(text):
        if word := _letters(entry):
            words.setdefault(word, " ".join(entry.split()).strip(_DECORATION))
    return words


def entries(text: str) -> list[str]:
    """The items of a list, which may be phrases, without their numbering and quotes.

    Commas, semicolons, tabs and new lines separate them. So do spaces, when there is nothing
    else, or when the lines are too wordy to be phrases.
    """
    text = unicodedata.normalize("NFC", text)
    if "." in text or ")" in text:
        text = _NUMBERING.sub("\n", text)
    items = _split(text)
    if " " in text and not any(separator in text for separator in _SEPARATORS):
        pieces = text.split()
        if len(items) == 1 or len(pieces) > _WORDS_IN_A_PHRASE * len(items):
            items = pieces
    return [item.strip(_QUOTES) for item in items] if '"' in text or "'" in text else items


def _split(text: str) -> list[str]:
    for separator in _SEPARATORS:
        text = text.replace(separator, "\n")
    return list(filter(None, map(str.strip, text.splitlines())))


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
    rows = _split(text.replace("\t", " "))
    if len(rows) == 1 and any(len(piece) > 1 for piece in rows[0].split()):
        rows = rows[0].split()
    rows = [unicodedata.normalize("NFC", re.sub(r"""[\s"'\[\]]""", "", row)) for row in rows]
    if not any(rows):
        raise ValueError("Type the board's rows with / between them, like lite/rnhs/yjed/iaye.")
    return checked_grid([row for row in rows if row])
