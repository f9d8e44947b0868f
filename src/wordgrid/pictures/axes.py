"""Puts scenes on matplotlib Axes, for pages that are printed or saved as PDF or SVG."""

from collections.abc import Iterable, Sequence

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import PathPatch
from matplotlib.transforms import Affine2D

from ..paths import Square
from .grids import LetterGrid, word_tone
from .scene import Scene


def draw_grid(
    axes: Axes, rows: Sequence[str], capsules: Iterable[tuple[Square, Square]] = ()
) -> None:
    """Fills the Axes with a numbered grid, and a capsule from each first square to its last."""
    grid = LetterGrid(rows)
    scene = grid.scene()
    for number, (first, last) in enumerate(capsules):
        grid.loop(scene, first, last, word_tone(number))
    draw_scene(axes, scene)


def draw_scene(axes: Axes, scene: Scene) -> None:
    axes.set(xlim=(0, scene.width), ylim=(scene.height, 0), aspect="equal")
    axes.set_axis_off()
    room = axes.get_window_extent()
    points = min(room.width / scene.width, room.height / scene.height) * 72 / axes.figure.dpi
    for shape in scene.shapes:
        patch = PathPatch(
            shape.path,
            transform=Affine2D().scale(shape.size).translate(*shape.at) + axes.transData,
            facecolor=to_rgba(shape.fill, shape.opacity) if shape.fill else "none",
            edgecolor=shape.edge or "none",
            linewidth=shape.weight * points if shape.edge else 0,
            linestyle="--" if shape.dashes else "-",
            clip_on=False,
        )
        axes.add_artist(patch)
