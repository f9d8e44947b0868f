"""Makes plain `nbgrader autograde` and `nbgrader export` apply the course's deadline too."""

from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from ..course import ASSIGNMENT, Course
from .gradebook import apply_deadline


def after_autograde(root: Path, assignment: str, notebooks: list[str]) -> None:
    # The `student` that nbgrader passes to a hook is a pattern, usually "*".
    students = {Path(notebook).parent.parent.name for notebook in notebooks}
    if assignment in (ASSIGNMENT, "*") and students:
        course = Course(root)
        with course.gradebook() as gradebook:
            apply_deadline(course, gradebook, students.pop() if len(students) == 1 else None)


class ExportAfterDeadline(CsvExportPlugin):
    """nbgrader's own CSV, once the penalties reflect the current deadline and manual marks."""

    def export(self, gradebook: Gradebook) -> None:
        if any(assignment.name == ASSIGNMENT for assignment in gradebook.assignments):
            course = Course(Path(self.config.CourseDirectory.root))
            for warning in apply_deadline(course, gradebook):
                self.log.warning("%s", warning)
        super().export(gradebook)
