"""Gives `nbgrader generate_assignment` and Formgrader's button what `wordgrid build` has."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter

from ..course.assignment import Assignment
from ..course.course import Course
from ..course.nbgrader_hook import KitExporter
from ..course.rubric import misstated_points
from ..errors import accident
from .generate import leave_out_handouts
from .handout import complete_notebooks, finish_release
from .preflight import preflight


class CheckedExporter(KitExporter, NotebookExporter):
    being = "built"

    def serves(self, assignment: Assignment) -> bool:
        return assignment.uses_kit

    def step_in(self, converter: Any, assignment: Assignment) -> None:
        for note in (*preflight(assignment), *misstated_points(assignment.parts())):
            converter.log.warning("%s", note)
        leave_out_handouts(converter, assignment)
        if converter.coursedir.assignment_id == assignment.name:
            # A fresh clone has a release but no gradebook, and nbgrader would skip making both.
            converter.force = True


def after_generating(assignment: str, student: str, notebooks: list[str]) -> None:
    try:
        # nbgrader runs its hooks in the course's root.
        generated = Assignment(Course(Path.cwd()), Path(notebooks[0]).parent.name)
        complete_notebooks(generated, generated.release)
        finish_release(generated)
    except Exception as error:
        why = accident(error) or f"{error}. Run `wordgrid build`."
        # nbgrader would mention any other exception in passing, and report success.
        raise SystemExit(f"The release is incomplete. {why}") from None
