"""What marking one notebook produces."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class MarkedNotebook:
    """`points` is by cell id, and None where a person has to mark the cell.

    `text` is the autograded notebook's file. `unanswered` lists untouched solution cells.
    `is_final` is False when the grader itself failed, so that the next run tries again.
    """

    name: str
    text: str
    points: dict[str, float | None]
    max_points: dict[str, float]
    repairs: list[str]
    flags: list[str]
    unanswered: list[str]
    is_final: bool = True

    @property
    def score(self) -> float:
        return sum(points or 0 for points in self.points.values())

    @cached_property
    def notebook(self) -> dict[str, Any]:
        notebook: dict[str, Any] = json.loads(self.text)
        return notebook
