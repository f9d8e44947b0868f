"""What the ungraded notebook going_further.ipynb is given. Like the rest, it holds no answers."""

from .checking import checkFurther, whenReady
from .given import DIRECTIONS, loadWords, randomBoard
from .plots import plotCalls, plotClimbs, showFound

__all__ = [
    "DIRECTIONS",
    "checkFurther",
    "loadWords",
    "plotCalls",
    "plotClimbs",
    "randomBoard",
    "showFound",
    "whenReady",
]
