"""The notebook's pictures, each with a text equivalent."""

import io
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle

from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..pictures.canvas import Picture
from ..pictures.grids import LetterGrid, word_tone
from ..pictures.style import BLUE, GREEN, PAPER, PURPLE, RED, RIGHT, RULE, WRONG
from ..puzzles.paths import Square
from ..puzzles.validation import checked_grid, describe
from .given import DIRECTIONS

_WIDTH = 640
_MOST_CAPTIONS = 8
_LINES = [(BLUE, "-"), (RED, "--"), (GREEN, "-."), (PURPLE, ":")]


def showFound(rows: Sequence[str], found: Mapping[str, Iterable[tuple[int, int, str]]]) -> None:
    """Draws each word's (row, col, direction) matches. One that is not there gets a cross."""
    grid = LetterGrid(checked_grid(rows))
    scene = grid.scene()
    lines = [grid.in_words("grid")]
    captions = []
    for number, word in enumerate(found):
        for match in found[word] or []:
            squares, label = _followed(word, match)
            letters = [grid.rows[row][col] for row, col in filter(grid.holds, squares)]
            right = letters == list(word)
            grid.loop(scene, squares[0], squares[-1], word_tone(number) if right else WRONG)
            lines.append(label if right else f"{label}: not there")
            if not right:
                captions.append(lines[-1])
        if not found[word]:
            lines.append(f"{word}: not found")
            captions.append(lines[-1])
    for caption in captions[:_MOST_CAPTIONS]:
        scene.caption(caption, WRONG)
    if not captions:
        scene.caption("Found: " + ", ".join(found), RIGHT)
    display(Picture.of(scene, "\n".join(lines)))


def _followed(word: str, match: object) -> tuple[list[Square], str]:
    match match:
        case (int(row), int(col), str(name)) if name in DIRECTIONS:
            down, across = DIRECTIONS[name]
            squares = [(row + i * down, col + i * across) for i in range(len(word))]
            return squares, f"{word} ({row},{col}) {name}"
    raise ValueError(f'A match looks like (9, 7, "up-right"), not {describe(match)}.')


def plotCalls(unpruned: Mapping[int, int], pruned: Mapping[int, int]) -> None:
    """Plots calls against the number of squares. Each gridline is ten times the one below."""
    axes = _axes("squares on the board", "paths visited (each line is 10 times more)")
    text = []
    for label, calls, (colour, line), marker in zip(
        ("with pruning", "without pruning"), (pruned, unpruned), _LINES, "os", strict=False
    ):
        sizes = sorted(calls)
        counts = [calls[size] for size in sizes]
        axes.plot(sizes, counts, color=colour, linestyle=line, marker=marker, label=label)
        for point in list(zip(sizes, counts, strict=True))[-1:]:
            axes.annotate(f"{point[1]:,}", point, (0, 8), textcoords="offset points", ha="center")
        text.append(f"{label}: " + ", ".join(f"{calls[n]:,} for {n} squares" for n in sizes))
    axes.set(yscale="log", xticks=sorted({*pruned, *unpruned}))
    axes.margins(0.08, 0.14)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    _show(axes, "Paths visited, " + "; ".join(text))


def plotClimbs(histories: Sequence[Sequence[int]]) -> None:
    """Plots the score after each step, with one line for each climb."""
    axes = _axes("steps", "score")
    text = []
    for number, (history, (colour, line)) in enumerate(zip(histories, cycle(_LINES)), start=1):
        text.append(f"climb {number}: from {history[0]} to {history[-1]}")
        axes.plot(history, color=colour, linestyle=line, drawstyle="steps-post", label=text[-1])
    _show(axes, "Score against steps; " + "; ".join(text))


def _axes(across: str, up: str) -> Axes:
    axes = Figure(figsize=(_WIDTH / 100, 3.6), layout="constrained", facecolor=PAPER).add_subplot()
    axes.set(xlabel=across, ylabel=up, facecolor=PAPER)
    axes.grid(color=RULE, linewidth=0.6)
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _show(axes: Axes, text: str) -> None:
    axes.legend(frameon=False)
    png = io.BytesIO()
    axes.figure.savefig(png, format="png", dpi=200)  # type: ignore[union-attr]
    display(Picture(png.getvalue(), text, _WIDTH))
