"""Chooses what draws a scene: matplotlib wherever it is installed, and otherwise SVG."""

import base64
import html
from dataclasses import dataclass
from functools import cache
from typing import Protocol

from .scene import Scene, Shape
from .svg import SvgCanvas


class Surface(Protocol):
    """A painted scene. Its images come with their format, as in (b"…", "png")."""

    width: int

    def __init__(self, scene: Scene) -> None: ...

    def paint(self, shapes: list[Shape], right_of: float = 0) -> None: ...

    def frame(self) -> tuple[bytes, str]:
        """An image that is quick to make."""

    def still(self) -> tuple[bytes, str]:
        """An image that is small to store."""

    @staticmethod
    def over(backdrop: Scene) -> "Surface":
        """Shows only the backdrop, without painting it anew. The next call may reuse it."""


@cache
def renderer() -> type[Surface]:
    try:
        from .canvas import Canvas
    except ImportError:
        return SvgCanvas
    return Canvas


@dataclass(frozen=True)
class Picture:
    """An image, to be shown `width` pixels wide, and the same content in words."""

    image: bytes
    format: str
    text: str
    width: int

    @classmethod
    def of(cls, scene: Scene, text: str) -> "Picture":
        surface = renderer()(scene)
        return cls(*surface.still(), text, surface.width)

    @property
    def png(self) -> bytes | None:
        return self.image if self.format == "png" else None

    def html(self) -> str:
        data = base64.b64encode(self.image).decode("ascii")
        return (
            f'<img src="data:image/{self.format};base64,{data}" width="{self.width}" '
            f'alt="{html.escape(self.text)}" style="max-width:100%;border-radius:8px">'
        )

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, object]]:
        # JupyterLab gives a bare image no alt text, so it gets HTML; PDF export takes the PNG.
        data = {"text/html": self.html(), "text/plain": self.text}
        if not self.png:
            return data, {}
        data["image/png"] = base64.b64encode(self.png).decode("ascii")
        return data, {"image/png": {"width": self.width}}
