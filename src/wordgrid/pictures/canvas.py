"""Paints scenes with matplotlib's Agg renderer. No figure is made, so none can leak."""

import io
import math
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import NDArray
from PIL import Image  # Always there: matplotlib depends on it.

from .outlines import path_of
from .palette import paletted
from .scene import Scene, Shape
from .style import PAPER

_rgba = lru_cache(maxsize=64)(to_rgba)
_MOST_PIXELS = 3_000_000


class Canvas:
    """A painted scene, at up to twice its size so that it is sharp on dense screens."""

    def __init__(self, scene: Scene, density: float = 2) -> None:
        self.width, self.height = math.ceil(scene.width), math.ceil(scene.height)
        self._scale = min(density, math.sqrt(_MOST_PIXELS / (self.width * self.height)))
        self.pixels = round(self.width * self._scale), round(self.height * self._scale)
        self._renderer: Any = RendererAgg(*self.pixels, 72)
        self.rgba.view(np.uint32)[:] = np.frombuffer(bytes.fromhex(PAPER[1:] + "ff"), np.uint32)
        self.paint(scene.shapes)

    def paint(self, shapes: list[Shape], right_of: float = 0) -> None:
        scale, pen = self._scale, self._renderer.new_gc()
        pen.set_snap(False)
        placing = Affine2D()
        if right_of:
            pen.set_clip_rectangle(Bbox([(right_of * scale, 0), self.pixels]))
        for form, (x, y), size, fill, edge, weight, dashes, opacity in shapes:
            pen.set_linewidth(weight * scale if edge else 0)
            if edge:
                pen.set_foreground(_rgba(edge), isRGBA=True)
                pen.set_dashes(0, dashes and [length * scale for length in dashes])
            zoom = size * scale
            matrix = [[zoom, 0, x * scale], [0, -zoom, self.pixels[1] - y * scale], [0, 0, 1.0]]
            face = _rgba(fill, opacity) if fill else None
            placing.set_matrix(np.array(matrix))
            self._renderer.draw_path(pen, path_of(form), placing, face)

    @property
    def rgba(self) -> NDArray[np.uint8]:
        """The pixels themselves, not a copy."""
        return np.asarray(self._renderer.buffer_rgba())

    def png(self) -> bytes:
        """Small, for pictures that are stored."""
        file = io.BytesIO()
        paletted(self.rgba).save(file, "png")
        return file.getvalue()

    def jpeg(self) -> bytes:
        """Several times quicker to encode than PNG, for frames that are soon replaced."""
        file = io.BytesIO()
        pixels = self._renderer.buffer_rgba()
        image = Image.frombuffer("RGBX", self.pixels, pixels, "raw", "RGBX", 0, 1)
        image.save(file, "jpeg", quality=88)
        return file.getvalue()

    def frame(self) -> tuple[bytes, str]:
        return self.jpeg(), "jpeg"

    def still(self) -> tuple[bytes, str]:
        return self.png(), "png"

    @staticmethod
    def over(backdrop: Scene) -> "Canvas":
        canvas, clean = _painted(backdrop)
        canvas.rgba[:] = clean
        return canvas


# Widgets live as long as the kernel, so only those in use get to hold megabytes of pixels.
@lru_cache(maxsize=4)
def _painted(backdrop: Scene) -> tuple[Canvas, NDArray[np.uint8]]:
    canvas = Canvas(backdrop)
    return canvas, canvas.rgba.copy()
