"""Finds masters that nbgrader would choke on, and says which cell is at fault."""

import re
from collections.abc import Iterator, Sequence

from ..notebooks.masters import Master, MasterCell
from ..notebooks.reading import role

# Each kind of region, and the nbgrader role that its cell must have.
REGIONS = {"SOLUTION": "solution", "HIDDEN TESTS": "grade"}
_CELL_TYPES = {"solution": "Autograded answer", "grade": "Autograder tests"}


def notebook_faults(masters: Sequence[Master]) -> Iterator[str]:
    """What only the kit's grader minds. It tells notebooks apart by their graded cells."""
    homes: dict[str, str] = {}
    for master in masters:
        name = f"{master.name}.ipynb"
        graded = [cell.label for cell in master.cells if cell.role not in ("given", "open")]
        if not graded:
            yield f"{name} has no graded cells, and nor has any notebook beside it. Add one."
        elif twin := next((homes[cell] for cell in graded if cell in homes), None):
            yield (
                f"{name} and {twin} have the same graded cells. "
                "If one is a copy, move it out of the assignment's folder."
            )
        for cell in (cell for cell in master.cells if cell.is_autotest):
            yield (
                f"{name}, cell {cell.label}: the kit's grader cannot run AUTOTEST lines. Write "
                "asserts or hidden.compare, or stop importing wordgrid in this assignment."
            )
        homes.update(dict.fromkeys(graded, name))


def cell_faults(masters: Sequence[Master]) -> Iterator[str]:
    for master in masters:
        seen = set()
        for cell in master.cells:
            where = f"{master.name}.ipynb, cell {cell.label}"
            if cell.grade_id in seen:
                yield f"{where}: two cells have this id. Give the copy an id of its own."
            seen.add(cell.grade_id or object())
            yield from (f"{where}: {fault}" for fault in _marker_faults(cell))


def _marker_faults(cell: MasterCell) -> Iterator[str]:
    for region, needed in REGIONS.items():
        markers = re.findall(f"(BEGIN|END) {region}", cell.source)
        if markers != ["BEGIN", "END"] * (len(markers) // 2):
            yield f"each ### BEGIN {region} needs its own ### END {region}, spelt exactly so."
        elif markers and not role(cell.json).get(needed):
            yield (
                f"### BEGIN {region} belongs in a cell of type '{_CELL_TYPES[needed]}'. "
                "Set the type in JupyterLab's Create Assignment panel."
            )
