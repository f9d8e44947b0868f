"""Draws the pictures that failed checks describe as plain data."""

from typing import Any

from ..puzzles.validation import checked_grid
from .boards import board_scene
from .film import Film
from .grids import Mark, grid_scene
from .lattice import TooLargeError
from .matches import directions_at, straight_mark
from .scene import Scene
from .surface import Picture

_STILL_WIDTH = 300


def render(spec: dict[str, Any]) -> Picture:
    """Draws either of these. Coordinates may be any integers, on the grid or not.

    {"kind": "grid", "rows": […], "marks": [{"word", "row", "col", "direction", "status"}, …]}
    {"kind": "board", "rows": […], "word": "…", "squares": [[row, col], …]}

    A direction is "across", "down" or None; a status is "right", "missed" or "false".
    A board with "missed": true shows a path that should have been found.
    A step of a replay is of the kind "film", which `film` describes.
    """
    if spec["kind"] == "film":
        film = Film(spec, room=_STILL_WIDTH)
        return Picture.of(film.still(spec), film.in_words)
    rows = checked_grid(spec["rows"])
    try:
        if spec["kind"] == "grid":
            scene, text = grid_scene(rows, [_mark(rows, mark) for mark in spec.get("marks", ())])
        elif spec["kind"] == "board":
            squares = [(row, col) for row, col in spec.get("squares") or ()]
            word, missed = spec.get("word") or None, spec.get("missed", False)
            scene, text = board_scene(rows, squares, word, missed=missed)
        else:
            raise ValueError(f'A picture\'s kind is "grid" or "board", not {spec["kind"]!r}.')
    except TooLargeError as error:
        scene, text = Scene(320, 12), str(error)
        scene.caption(text)
    return Picture.of(scene, text)


def _mark(rows: list[str], mark: dict[str, Any]) -> Mark:
    word, first, direction = str(mark["word"]), (mark["row"], mark["col"]), mark.get("direction")
    if direction is None and mark["status"] != "false":
        direction = next(iter(directions_at(rows, word, first)), None)
    return straight_mark(word, first, direction, mark["status"])
