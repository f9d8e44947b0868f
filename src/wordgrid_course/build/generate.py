"""Runs nbgrader's own generate_assignment, into a folder of our choice."""

import copy
from pathlib import Path

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import GenerateAssignment, NbGraderException

from ..course.assignment import Assignment
from ..course.nbgrader_log import CauseLog
from ..errors import UserError, accident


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

    log = CauseLog()
    try:
        GenerateAssignment(coursedir=directory, config=config, log=log).start()
    except NbGraderException as error:
        if message := accident(log.cause):
            raise UserError(message) from None
        raise UserError(
            f"nbgrader cannot make a release from {assignment.name}: {log.reason_for(error)}\n"
            "Mend that, and build again."
        ) from None
    return folder / assignment.name
