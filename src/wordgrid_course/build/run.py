"""Builds one assignment."""

import shutil
import tempfile
from pathlib import Path

from ..course.assignment import Assignment
from ..course.rubric import misstated_points
from .generate import generate_release
from .handout import finish_release
from .preflight import preflight


def build_assignment(assignment: Assignment) -> list[str]:
    """Changes nothing unless the masters pass every check. Returns what is worth a look."""
    notes = preflight(assignment)
    assignment.state.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=assignment.state) as scratch:
        draft = generate_release(assignment, Path(scratch) / "new", record=True)
        assignment.release.parent.mkdir(parents=True, exist_ok=True)
        if assignment.release.exists():
            shutil.move(assignment.release, Path(scratch) / "old")
        shutil.move(draft, assignment.release)
    finish_release(assignment)
    return notes + misstated_points(assignment.parts())
