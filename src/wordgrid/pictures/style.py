"""The colours and line styles that every picture shares.

The hues are from Okabe and Ito's palette for colour-blind readers, and each meaning also has a
line style and a symbol of its own. Pictures bring their own paper, so any page colour suits them.
"""

from dataclasses import dataclass

PAPER = "#fcfbf7"
TILE = "#efece2"
RULE = "#d5d1c4"
INK = "#1f2933"
MUTED = "#5c6670"
WHITE = "#ffffff"

BLUE = "#0068a5"
GREEN = "#007a5a"
RED = "#bf4300"
AMBER = "#966200"
PURPLE = "#a3487c"
SKY = "#2f8fc4"

# Only tells neighbouring words apart; the legend names each word and its square.
WORD_COLOURS = (BLUE, GREEN, PURPLE, SKY)

Dashes = tuple[float, float] | None
DASHED: Dashes = (5, 3)
DOTTED: Dashes = (2, 2.5)


@dataclass(frozen=True)
class Tone:
    """How one meaning looks: a strong colour, its pale tint, a line style and a symbol."""

    colour: str
    tint: str
    dashes: Dashes = None
    symbol: str = ""


ACTIVE = Tone(BLUE, "#d9eaf5")
RIGHT = Tone(GREEN, "#d6eee5", symbol="✓")
WRONG = Tone(RED, "#fbe3d5", DASHED, "✕")
OPEN = Tone(AMBER, "#fdeebf", DOTTED, "?")
SPENT = Tone(MUTED, "#e0e0dc", DOTTED, "✕")
# The square that Python really reads for a negative index.
WRAPPED = Tone(MUTED, WHITE, DASHED)
BEYOND = Tone(MUTED, WHITE, (7, 3))
# By the names that a replay's plain data gives them.
TONES = {
    "active": ACTIVE,
    "right": RIGHT,
    "wrong": WRONG,
    "open": OPEN,
    "spent": SPENT,
    "wrapped": WRAPPED,
    "found": Tone(GREEN, RIGHT.tint),
}
