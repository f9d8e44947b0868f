"""Finds masters that nbgrader would choke on, and says which cell is at fault."""

import re
from collections.abc import Iterator

from nbgrader.api import Gradebook

from ..course import ASSIGNMENT
from ..notebook_files import Cell, Notebook, cell_name, role

# Each kind of region, and the nbgrader role that its cell must have.
REGIONS = {"SOLUTION": "solution", "HIDDEN TESTS": "grade"}
_CELL_TYPES = {"solution": "Autograded answer", "grade": "Autograder tests"}


def structure_faults(masters: dict[str, Notebook]) -> Iterator[str]:
    homes: dict[str, str] = {}
    for name, notebook in masters.items():
        graded = [c for c in notebook["cells"] if role(c).get("grade") or role(c).get("solution")]
        if not graded:
            yield f"{name} has no graded cells. Move it out of source/{ASSIGNMENT}/."
        elif twin := next((homes[n] for n in map(cell_name, graded) if n in homes), None):
            yield (
                f"{name} and {twin} have the same graded cells. "
                f"If one is a copy, move it out of source/{ASSIGNMENT}/."
            )
        homes.update(dict.fromkeys(map(cell_name, graded), name))
        seen = set()
        for cell in notebook["cells"]:
            where = f"{name}, cell {cell_name(cell)}"
            if role(cell).get("grade_id") in seen:
                yield f"{where}: two cells have this id. Give the copy an id of its own."
            seen.add(role(cell).get("grade_id") or object())
            yield from (f"{where}: {fault}" for fault in _marker_faults(cell))


def _marker_faults(cell: Cell) -> Iterator[str]:
    for region, needed in REGIONS.items():
        markers = re.findall(f"(BEGIN|END) {region}", cell["source"])
        if markers != ["BEGIN", "END"] * (len(markers) // 2):
            yield f"each ### BEGIN {region} needs its own ### END {region}, spelt exactly so."
        elif markers and not role(cell).get(needed):
            yield (
                f"### BEGIN {region} belongs in a cell of type '{_CELL_TYPES[needed]}'. "
                "Set the type in JupyterLab's Create Assignment panel."
            )


def changes_after_grading(masters: dict[str, Notebook], gradebook: Gradebook) -> Iterator[str]:
    """Once work is graded, nbgrader can change cells' text and points, but not their set."""
    assignment = next((a for a in gradebook.assignments if a.name == ASSIGNMENT), None)
    if assignment is None or not assignment.num_submissions:
        return
    recorded = {f"{notebook.name}.ipynb": notebook for notebook in assignment.notebooks}
    changes = [f"{name} was added" for name in masters.keys() - recorded.keys()]
    changes += [f"{name} was removed" for name in recorded.keys() - masters.keys()]
    for name in masters.keys() & recorded.keys():
        kinds = {
            "grade": {cell.name for cell in recorded[name].grade_cells},
            "solution": {cell.name for cell in recorded[name].solution_cells},
            "task": {cell.name for cell in recorded[name].task_cells},
        }
        before = {
            cell.name: {kind for kind, names in kinds.items() if cell.name in names}
            for cell in recorded[name].source_cells
        }
        after = {
            cell_name(cell): {kind for kind in kinds if role(cell).get(kind)}
            for cell in masters[name]["cells"]
            if any(role(cell).get(kind) for kind in (*kinds, "locked"))
        }
        for cell_id in before.keys() | after.keys():
            if before.get(cell_id) != after.get(cell_id):
                verb = "changed type" if cell_id in after else "was removed"
                changes.append(f"cell {cell_id} {verb if cell_id in before else 'was added'}")
    if changes:
        yield (
            f"Work has been graded already, and since then {', '.join(sorted(changes))}. "
            "nbgrader cannot add or remove cells now. Undo that: put a new test into an existing "
            "test cell, and retire a cell by giving it 0 points."
        )
