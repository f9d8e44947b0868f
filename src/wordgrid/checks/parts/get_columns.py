"""Part B: judges a list of columns."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..bench import Call
from ..causes import side_effects
from ..hints import get_columns as hints
from ..model import REPEATED, Cause, Part, Trial


def grid_traits(rows: Sequence[str]) -> Iterator[str]:
    height, width = len(rows), len(rows[0])
    if height != width:
        yield "wide" if height < width else "tall"
    if height == width == 1:
        yield "one square"
    if len(set("".join(rows))) < height * width:
        yield "repeats"


class GetColumns(Part):
    name = "getColumns"
    title = "Part B"
    concepts = ("square", "wide", "tall", "repeats", REPEATED)
    aspects = (REPEATED,)
    confusing = frozenset(["one square", "repeats"])
    general = hints.GENERAL
    skills = hints.SKILLS
    habits = hints.HABITS
    symptoms = hints.SYMPTOMS

    def skills_of(self, call: Call, expected: Any) -> Iterator[str]:
        return grid_traits(call.args[0])

    def slips(self, trial: Trial) -> dict[str, Cause]:
        return side_effects(trial)
