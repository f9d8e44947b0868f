"""Every reason to refuse a build, found before anything is changed."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from ..course import ASSIGNMENT, Course
from ..errors import UserError
from ..notebook_files import read_notebook
from .generate import generate_release
from .leaks import leaks
from .structure import changes_after_grading, structure_faults
from .trial import trial_faults

_MOST_SHOWN = 5


def preflight(course: Course) -> None:
    masters = {path.name: read_notebook(path) for path in course.master_notebooks()}
    if not masters:
        raise UserError(f"source/{ASSIGNMENT}/ has no notebook. Put at least one master back.")
    _refuse(structure_faults(masters))
    with course.gradebook() as gradebook:
        _refuse(changes_after_grading(masters, gradebook))
    with tempfile.TemporaryDirectory() as scratch:
        draft = generate_release(course, Path(scratch), record=False)
        _refuse(leaks(masters, draft))
        _refuse(trial_faults(course, draft))


def _refuse(faults: Iterable[str]) -> None:
    if lines := [f"- {fault}" for fault in faults]:
        if len(lines) > _MOST_SHOWN:
            lines[_MOST_SHOWN:] = [f"- and {len(lines) - _MOST_SHOWN} more."]
        raise UserError("\n".join(["Nothing was built, and the old release is kept.", *lines]))
