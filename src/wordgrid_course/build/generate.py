"""Runs nbgrader's own generate_assignment, into a folder of our choice."""

import copy
import logging
import sys
from pathlib import Path

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import GenerateAssignment, NbGraderException

from ..course.assignment import Assignment
from ..errors import UserError


class _Causes(logging.Handler):
    """nbgrader logs the real exception, and then raises "see the above traceback"."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.causes: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if (error := sys.exception()) is not None:
            self.causes.append(str(error).partition("\n")[0])


def generate_release(assignment: Assignment, folder: Path, *, record: bool) -> Path:
    """Returns the folder of released files. Only with `record` is the gradebook touched."""
    config = copy.deepcopy(assignment.course.config)
    config.CourseDirectory.release_directory = str(folder)
    config.GenerateAssignment.exporter_class = NotebookExporter
    config.GenerateAssignment.pop("post_convert_hook", None)
    config.GenerateAssignment.no_database = not record
    config.SaveCells.enabled = record
    directory = assignment.course.course_directory(assignment.name)
    directory.release_directory = str(folder)

    log, handler = logging.Logger("generate_assignment"), _Causes()
    log.addHandler(handler)
    try:
        GenerateAssignment(coursedir=directory, config=config, log=log).start()
    except NbGraderException as error:
        cause = handler.causes[0] if handler.causes else error
        raise UserError(
            f"nbgrader cannot make a release from source/{assignment.name}/: {cause}\n"
            "Mend the master notebook and build again."
        ) from None
    return folder / assignment.name
