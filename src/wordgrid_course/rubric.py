"""The parts, concepts and points of the assignment, as the master notebooks state them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from .course import Course
from .notebook_files import Cell, cell_name, read_notebook, role

_STATED_POINTS = re.compile(r"\s*\((\d+(?:\.\d+)?) points?\)\s*$")
_PART_HEADING = re.compile(r"^#+ (Part \w+)\b.*$", re.MULTILINE)


@dataclass(frozen=True)
class Concept:
    """A test cell. Its title is its opening comment, which may end by stating its points."""

    id: str
    title: str
    points: float
    stated_points: float | None


@dataclass(frozen=True)
class Part:
    """A solution cell, with the heading above it and the test cells that mark it."""

    id: str
    label: str
    notebook: str
    stated_points: float | None
    concepts: list[Concept] = field(default_factory=list)

    @property
    def title(self) -> str:
        return f"{self.label}: {self.id}" if self.label else self.id

    @property
    def points(self) -> float:
        return sum(concept.points for concept in self.concepts)


def read_rubric(course: Course) -> list[Part]:
    parts: list[Part] = []
    for path in course.master_notebooks():
        heading = None
        for cell in read_notebook(path)["cells"]:
            if cell["cell_type"] == "markdown":
                heading = _PART_HEADING.search(cell["source"]) or heading
            if role(cell).get("solution"):
                label, stated = (heading[1], _stated(heading[0])) if heading else ("", None)
                parts.append(Part(cell_name(cell), label, path.name, stated))
                heading = None
            if role(cell).get("grade") and parts:
                by_id = {part.id: part for part in parts}
                by_id[owning_part(cell_name(cell), list(by_id))].concepts.append(_concept(cell))
    return parts


def owning_part(test_id: str, answers_above: Sequence[str]) -> str:
    """The solution cell that a test's id starts with, else the nearest above it, else itself."""
    named = [answer for answer in answers_above if test_id.startswith(f"{answer}_")]
    return max(named, key=len) if named else (answers_above or [test_id])[-1]


def _stated(text: str) -> float | None:
    match = _STATED_POINTS.search(text)
    return float(match[1]) if match else None


def _concept(cell: Cell) -> Concept:
    first_line = cell["source"].partition("\n")[0]
    comment = first_line[2:] if first_line.startswith("# ") else ""
    title = _STATED_POINTS.sub("", comment).strip() or cell_name(cell)
    return Concept(cell_name(cell), title, float(role(cell).get("points", 0)), _stated(comment))


def misstated_points(parts: list[Part]) -> list[str]:
    """Where the text that students read disagrees with the points that they will get."""
    items: list[Part | Concept] = [*parts, *(c for part in parts for c in part.concepts)]
    return [
        f"{item.id} is worth {item.points:g}, but its "
        f"{'heading' if isinstance(item, Part) else 'comment'} says {item.stated_points:g}."
        for item in items
        if item.stated_points not in (None, item.points)
    ]


def rubric_markdown(parts: list[Part]) -> str:
    lines = [
        "# Rubric",
        "",
        "`wordgrid build` writes this page from the master notebooks; edit them, not this.",
        f"Each test cell is all or nothing. The total is {sum(p.points for p in parts):g} points.",
    ]
    for part in parts:
        lines += ["", f"## {part.title} ({part.points:g} points)", ""]
        lines += [f"| Test cell in `{part.notebook}` | What it checks | Points |", "|---|---|--:|"]
        for concept in part.concepts:
            title = concept.title.replace("|", "\\|")
            lines.append(f"| `{concept.id}` | {title} | {concept.points:g} |")
    return "\n".join(lines) + "\n"
