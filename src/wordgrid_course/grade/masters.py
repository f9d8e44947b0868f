"""A master notebook, as the grader needs it: each cell's role, and what students were given."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from ..errors import UserError
from ..rubric import owning_part
from .reading import Unreadable, cell_from, read_json
from .statements import read_code

DEMO_TAG = "wordgrid-demo"

_KEPT_METADATA = ("kernelspec", "language_info")
_SOLUTION = re.compile(r"^([ \t]*).*BEGIN SOLUTION(?s:.*?)END SOLUTION.*", re.MULTILINE)
_HIDDEN = re.compile(r"^.*BEGIN HIDDEN TESTS(?s:.*?)END HIDDEN TESTS.*\n?", re.MULTILINE)
_MARK_SCHEME = re.compile(r"^.*BEGIN MARK SCHEME(?s:.*?)END MARK SCHEME.*\n?", re.MULTILINE)
_CODE_STUB = r"\1# YOUR CODE HERE\n\1raise NotImplementedError()"
_TEXT_STUB = r"\1YOUR ANSWER HERE"


@dataclass(frozen=True, eq=False)
class MasterCell:
    """solution: the student's to write. test: marked by running it. task: marked by a person.
    given: locked. open: neither locked nor marked, like a cell to try things in.
    """

    role: Literal["solution", "test", "task", "given", "open"]
    kind: str
    id: str
    grade_id: str
    source: str
    released: str
    points: float | None
    is_demo: bool
    json: dict[str, Any]

    @property
    def label(self) -> str:
        return self.grade_id or self.id

    @cached_property
    def answers(self) -> frozenset[str]:
        """The names that a solution cell is there to define."""
        if self.role != "solution" or self.kind != "code":
            return frozenset()
        statements = read_code(self.source).statements
        return frozenset(name for s in statements if not s.is_import for name in s.names.binds)

    @cached_property
    def asked_for(self) -> frozenset[str]:
        """Those of the answers that the starter code names; the rest may be private helpers."""
        starter = {name for s in read_code(self.released).statements for name in s.names.binds}
        return self.answers & starter or self.answers


@dataclass(frozen=True, eq=False)
class Master:
    name: str
    cells: tuple[MasterCell, ...]
    metadata: dict[str, Any]

    @cached_property
    def solutions(self) -> list[MasterCell]:
        return [cell for cell in self.cells if cell.role == "solution"]

    @cached_property
    def answers(self) -> frozenset[str]:
        return frozenset(name for cell in self.solutions for name in cell.answers)

    @cached_property
    def asked_for(self) -> frozenset[str]:
        return frozenset(name for cell in self.solutions for name in cell.asked_for)

    @cached_property
    def max_points(self) -> dict[str, float]:
        return {cell.grade_id: cell.points for cell in self.cells if cell.points is not None}

    @cached_property
    def by_text(self) -> dict[str, list[MasterCell]]:
        cells: dict[str, list[MasterCell]] = {}
        for cell in self.cells:
            for text in {squeezed(cell.released), squeezed(cell.source)}:
                # A student may well write the master's very solution.
                if text and (cell.role != "solution" or text == squeezed(cell.released)):
                    cells.setdefault(text, []).append(cell)
        return cells

    @cached_property
    def by_id(self) -> dict[str, MasterCell]:
        return {key: cell for cell in self.cells for key in (cell.id, cell.grade_id) if key}

    def part_of(self, test: MasterCell) -> str:
        above = [c.grade_id for c in self.cells[: self.cells.index(test)] if c.role == "solution"]
        return owning_part(test.grade_id, above)


def squeezed(text: str) -> str:
    """Text without the differences that editors make in saving it."""
    return "\n".join(filter(None, map(str.rstrip, text.split("\n"))))


def read_master(path: Path) -> Master:
    try:
        document, _ = read_json(path.read_bytes())
        cells = tuple(_master_cell(cell) for cell in document["cells"])
    except (Unreadable, KeyError, TypeError, ValueError, AttributeError) as error:
        cause = (
            error if isinstance(error, Unreadable) else "its cells are not as nbgrader saves them"
        )
        raise UserError(
            f"The master notebook {path.name} cannot be read: {cause}. Restore an earlier copy."
        ) from None
    kept = {k: v for k, v in document.get("metadata", {}).items() if k in _KEPT_METADATA}
    return Master(path.stem, cells, kept)


def given_files(masters: Sequence[Path]) -> dict[str, bytes]:
    """The other files that nbgrader hands out with these notebooks, such as word lists."""
    files = {}
    for folder in {path.parent for path in masters}:
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder)
            is_clutter = any(part.startswith((".", "__")) for part in name.parts)
            if path.is_file() and not is_clutter and path.suffix != ".ipynb":
                files[name.as_posix()] = path.read_bytes()
    return files


def _master_cell(json: dict[str, Any]) -> MasterCell:
    cell = cell_from(json)
    metadata = json.get("metadata", {})
    marks = metadata.get("nbgrader", {})
    role: Any = "open"
    released = _MARK_SCHEME.sub("", _HIDDEN.sub("", cell.source))
    if marks.get("solution"):
        role = "solution"
        stub = _CODE_STUB if cell.kind == "code" else _TEXT_STUB
        released, regions = _SOLUTION.subn(stub, released)
        released = released if regions else re.sub("^()", stub, "")
    elif marks.get("grade") and cell.kind == "code":
        role = "test"
    elif marks.get("task") or marks.get("grade"):
        role = "task"
    elif marks.get("locked"):
        role = "given"
    points = float(marks["points"]) if marks.get("grade") or marks.get("task") else None
    kept = {key: json[key] for key in ("cell_type", "attachments") if key in json}
    is_demo = DEMO_TAG in metadata.get("tags", ())
    return MasterCell(
        role,
        cell.kind,
        cell.id,
        cell.grade_id,
        cell.source,
        released,
        points,
        is_demo,
        kept | {"metadata": metadata},
    )
