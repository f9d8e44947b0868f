"""Pictures of grids and boards, in one visual language and each with a text equivalent."""

from .canvas import Picture
from .show import showBoard, showColumns, showGrid
from .specs import render

__all__ = ["Picture", "render", "showBoard", "showColumns", "showGrid"]
