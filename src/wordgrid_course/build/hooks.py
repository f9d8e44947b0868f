"""Gives `nbgrader generate_assignment` and Formgrader's button what `wordgrid build` has."""

from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException
from traitlets.log import get_logger

from ..course.assignment import default_assignment
from ..course.course import Course
from ..errors import UserError
from .handout import finish_release
from .preflight import preflight


class CheckedExporter(NotebookExporter):
    """Making the exporter is the last thing nbgrader does before it deletes the old release."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        converter: Any = self.parent
        directory = converter.coursedir
        assignment = default_assignment(Course(Path(directory.root)))
        if fnmatch(assignment.name, directory.assignment_id):
            try:
                preflight(assignment)
            except UserError as error:
                converter.log.error("%s", error)
                raise NbGraderException(str(error)) from None
        if directory.assignment_id == assignment.name:
            # A fresh clone has a release but no gradebook, and nbgrader would skip making both.
            converter.force = True


def after_generating(assignment: str, student: str, notebooks: list[str]) -> None:
    built = default_assignment(Course(Path.cwd()))  # nbgrader runs its hooks in the course's root
    if Path(notebooks[0]).parent.name != built.name:
        return
    try:
        finish_release(built)
    except Exception as error:
        # nbgrader would mention this in passing and report success.
        get_logger().error("The release is incomplete (%s). Run `wordgrid build`.", error)
