"""Tells by its content which master a notebook came from, and whether it was worked on."""

import re
from collections.abc import Sequence

from ..notebooks.masters import Master, MasterCell, squeezed
from ..notebooks.reading import Notebook
from ..notebooks.statements import read_code


def origin(notebook: Notebook, masters: Sequence[Master]) -> Master | None:
    """An answer's name counts for more than any number of cells that masters have in common."""
    texts = {squeezed(cell.source) for cell in notebook.cells}
    ids = {cell.grade_id for cell in notebook.cells}

    def likeness(master: Master) -> tuple[int, int]:
        parts = sum(
            cell.grade_id in ids or any(_mentions(c.source, cell) for c in notebook.cells)
            for cell in master.solutions
        )
        same_cells = len(texts & master.by_text.keys())
        return parts, same_cells if same_cells > 2 else 0

    best = max(masters, key=likeness, default=None)
    return best if best and any(likeness(best)) else None


def parts_attempted(notebook: Notebook, master: Master) -> int:
    return sum(_is_attempted(notebook, master, solution) for solution in master.solutions)


def _is_attempted(notebook: Notebook, master: Master, solution: MasterCell) -> bool:
    for cell in notebook.cells:
        text = squeezed(cell.source)
        if not text or text in master.by_text:
            continue
        if cell.grade_id == solution.grade_id and solution.kind != "code":
            return True
        if cell.grade_id == solution.grade_id or _mentions(cell.source, solution):
            code = read_code(cell.source)
            written = code.really_defines() | {broken.defines for broken in code.broken}
            if written & solution.asked_for:
                return True
    return False


def _mentions(source: str, solution: MasterCell) -> bool:
    """Whether a line looks like the start of the answer's definition."""
    return any(
        name in source and re.search(rf"^[ \t]*(?:def|class) +{name}\b|^{name} *=", source, re.M)
        for name in solution.asked_for
    )
