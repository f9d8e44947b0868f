"""Draws the steps of a row scan."""

from collections.abc import Sequence

from ..pictures.canvas import Canvas, canvas_over
from ..pictures.grids import LetterGrid
from ..pictures.scene import Scene
from ..pictures.style import INK, RIGHT, WRONG, Tone
from .scan import ScanStep


class ScanFilm:
    """The plain grid is painted once; each frame paints only what lies on top of it."""

    def __init__(self, rows: Sequence[str]) -> None:
        roomy = len(rows) <= 4 and len(rows[0]) <= 10
        self.grid = LetterGrid(rows, 52 if roomy else None)
        self._backdrop = self.grid.scene()

    def paint(self, step: ScanStep) -> Canvas:
        grid, scene, pitch = self.grid, Scene(), self.grid.pitch
        for mark in step.marks:
            tone = WRONG if mark.status == "false" else Tone(RIGHT.colour, RIGHT.tint)
            grid.loop(scene, mark.first, mark.last, tone)
        if step.cols:
            # A window is square and a reported match is round, so the two never look alike.
            (first, y), (last, _) = (grid.centre((step.row, step.cols[i])) for i in (0, -1))
            size, colour = (abs(last - first) + pitch, pitch), step.tone.colour
            scene.box(((first + last) / 2, y), size, None, colour, radius=3, weight=2.5)
            if first != last:
                low = y + pitch * 0.37
                scene.arrow((first, low), (last, low), INK, pitch / 40)
            if step.tone.symbol:
                corner = max(first, last) + pitch / 2, y - pitch * 0.42
                scene.badge(corner, step.tone, max(6, pitch * 0.17))
        canvas = canvas_over(self._backdrop)
        canvas.paint(scene.shapes)
        return canvas
