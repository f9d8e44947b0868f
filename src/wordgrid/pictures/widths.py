"""How wide plain text is. It needs no font, so a scene is laid out alike wherever it is drawn."""

import unicodedata

# DejaVu Sans, in hundredths of its size, from the space to the tilde.
_HUNDREDTHS = (
    "32 40 46 84 64 95 78 27 39 39 50 84 32 36 32 34 64 64 64 64 64 64 64 64 64 64 34 34 84 "
    "84 84 53 100 68 69 70 77 63 58 77 75 29 29 66 56 86 75 79 60 79 69 63 61 73 68 99 69 61 "
    "69 39 34 39 84 50 50 61 63 55 63 62 35 63 63 28 28 58 28 97 63 61 63 63 41 52 39 63 59 "
    "82 59 59 52 64 34 64 84 "
)
_WIDTHS = {chr(code): int(width) / 100 for code, width in enumerate(_HUNDREDTHS.split(), 32)}


def text_width(text: str, size: float) -> float:
    """An accent adds nothing, and any other character is taken to be as wide as it is high."""
    letters = (c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
    return size * sum(_WIDTHS.get(letter, 1) for letter in letters)


def wrapped(text: str, width: float, size: float) -> list[str]:
    """The text broken at spaces into lines that fit the width."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
