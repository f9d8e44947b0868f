"""Makes `nbgrader autograde` and Formgrader's button use this grader."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from ..course.assignment import Assignment, default_assignment
from ..course.course import Course
from ..errors import UserError
from ..gradebook.writer import enrolled
from .run import grade_assignment


class GradingExporter(NotebookExporter):
    """nbgrader makes its exporter once it has listed the submissions, and before it opens one.

    This one takes our assignment's submissions off that list and grades them. Preprocessors would
    come too late: by then nbgrader has followed links, and given up on files that it cannot read.
    Other assignments stay on the list, and are graded as nbgrader always does.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        converter: Any = self.parent
        assignment = default_assignment(Course(Path(converter.coursedir.root)))
        if fnmatchcase(assignment.name, converter.coursedir.assignment_id):
            try:
                _take_over(converter, assignment)
            except UserError as error:
                converter.log.error("%s", error)
                raise NbGraderException(str(error)) from None


def _take_over(converter: Any, assignment: Assignment) -> None:
    directory, listed = converter.coursedir, converter.assignments
    ours = {folder: listed[folder] for folder in listed if Path(folder).name == assignment.name}
    converter.assignments = {folder: listed[folder] for folder in listed if folder not in ours}
    converter.notebooks = [notebook for notebooks in ours.values() for notebook in notebooks]
    excluded = directory.student_id_exclude.split(",")
    students = [
        student
        for student in assignment.students()
        if student == directory.student_id or fnmatchcase(student, directory.student_id)
        if student not in excluded
    ]
    if not converter.create_student and (unknown := set(students) - enrolled(assignment.course)):
        raise UserError(f"No student with ID '{min(unknown)}' exists in the database")
    if not (students or ours):
        return
    converter.run_pre_convert_hook()
    summary = grade_assignment(assignment, force=converter.force, students=students)
    for student in summary.graded:
        converter.set_permissions(assignment.name, student)
    converter.run_post_convert_hook()
    converter.log.info("%s", summary.text())
