"""Puts scenes on matplotlib Axes, for pages that are printed or saved as PDF or SVG."""

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import PathPatch
from matplotlib.transforms import Affine2D

from .outlines import path_of
from .scene import Scene


def draw_scene(axes: Axes, scene: Scene) -> None:
    axes.set(xlim=(0, scene.width), ylim=(scene.height, 0), aspect="equal")
    axes.set_axis_off()
    room = axes.get_window_extent()
    points = min(room.width / scene.width, room.height / scene.height) * 72 / axes.figure.dpi
    for shape in scene.shapes:
        patch = PathPatch(
            path_of(shape.form),
            transform=Affine2D().scale(shape.size).translate(*shape.at) + axes.transData,
            facecolor=to_rgba(shape.fill, shape.opacity) if shape.fill else "none",
            edgecolor=shape.edge or "none",
            linewidth=shape.weight * points if shape.edge else 0,
            linestyle="--" if shape.dashes else "-",
            clip_on=False,
        )
        axes.add_artist(patch)
