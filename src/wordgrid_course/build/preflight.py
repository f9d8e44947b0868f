"""Every reason to refuse a build, found before anything is changed."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from ..course.assignment import Assignment
from ..errors import UserError
from ..gradebook.opening import changes_after_grading
from .generate import generate_release
from .leaks import leaks
from .structure import structure_faults
from .trial import trial_faults

_MOST_SHOWN = 5
_TOO_LATE = (
    "Work has been graded already, and since then {}. nbgrader cannot add or remove cells now. "
    "Undo that: put a new test into an existing test cell, and retire a cell by giving it 0 points."
)


def preflight(assignment: Assignment) -> None:
    if not (masters := assignment.masters()):
        raise UserError(f"source/{assignment.name}/ has no notebook. Put at least one master back.")
    _refuse(structure_faults(masters))
    if changes := changes_after_grading(assignment):
        _refuse([_TOO_LATE.format(", ".join(changes))])
    with tempfile.TemporaryDirectory() as scratch:
        draft = generate_release(assignment, Path(scratch), record=False)
        _refuse(leaks(masters, draft))
        _refuse(trial_faults(assignment, draft))


def _refuse(faults: Iterable[str]) -> None:
    if lines := [f"- {fault}" for fault in faults]:
        if len(lines) > _MOST_SHOWN:
            lines[_MOST_SHOWN:] = [f"- and {len(lines) - _MOST_SHOWN} more."]
        raise UserError("\n".join(["Nothing was built, and the old release is kept.", *lines]))
