"""The notebook's pictures, each with a text equivalent."""

import io
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle

from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..pictures.canvas import Picture
from ..pictures.grids import Mark, grid_scene
from ..pictures.style import BLUE, GREEN, PAPER, PURPLE, RED, RULE
from ..validation import checked_grid, describe
from .given import DIRECTIONS

_WIDTH = 640
_LINES = [(BLUE, "-"), (RED, "--"), (GREEN, "-."), (PURPLE, ":")]


def showFound(rows: Sequence[str], found: Mapping[str, Iterable[tuple[int, int, str]]]) -> None:
    """Draws each word's (row, col, direction) matches. One that is not there gets a cross."""
    grid = checked_grid(rows)
    marks = [_mark(grid, word, match) for word in found for match in found[word] or []]
    display(Picture.of(*grid_scene(grid, marks)))


def _mark(grid: list[str], word: str, match: object) -> Mark:
    match match:
        case (int(row), int(col), str(name)) if name in DIRECTIONS:
            down, across = DIRECTIONS[name]
        case _:
            raise ValueError(f'A match looks like (9, 7, "up-right"), not {describe(match)}.')
    squares = [(row + i * down, col + i * across) for i in range(len(word))]
    right = all(
        0 <= r < len(grid) and 0 <= c < len(grid[0]) and grid[r][c] == letter
        for (r, c), letter in zip(squares, word, strict=True)
    )
    return Mark(word, squares[0], squares[-1], "right" if right else "false")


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
