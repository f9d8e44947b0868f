"""The notebook's pictures, each with a text equivalent."""

from collections.abc import Iterable, Mapping, Sequence

from IPython.display import display

from ..pictures.charts import chart_scene
from ..pictures.grids import LetterGrid, word_tone
from ..pictures.style import RIGHT, WRONG
from ..pictures.surface import Picture
from ..puzzles.paths import Square
from ..puzzles.validation import checked_grid, describe
from .given import DIRECTIONS

_MOST_CAPTIONS = 8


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
    lines, text = {}, []
    for name, calls in {"with pruning": pruned, "without pruning": unpruned}.items():
        counts = [f"{calls[size]:,} for {size} squares" for size in sorted(calls)]
        lines[": ".join([name, *counts[-1:]])] = sorted(calls.items())
        text.append(f"{name}: {', '.join(counts)}")
    up = "paths visited (each line is 10 times more)"
    scene = chart_scene(lines, "squares on the board", up, by_tens=True)
    display(Picture.of(scene, "Paths visited, " + "; ".join(text)))


def plotClimbs(histories: Sequence[Sequence[int]]) -> None:
    """Plots the score after each step, with one line for each climb."""
    lines = {
        f"climb {number}: from {history[0]} to {history[-1]}": list(enumerate(history))
        for number, history in enumerate(histories, start=1)
    }
    scene = chart_scene(lines, "steps", "score")
    display(Picture.of(scene, "Score against steps; " + "; ".join(lines)))
