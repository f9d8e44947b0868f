"""Makes plain `nbgrader export` apply the course's deadline too."""

from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from ..course import ASSIGNMENT, Course
from .gradebook import apply_deadline


class ExportAfterDeadline(CsvExportPlugin):
    """nbgrader's own CSV, once the penalties reflect the current deadline and manual marks."""

    def export(self, gradebook: Gradebook) -> None:
        if any(assignment.name == ASSIGNMENT for assignment in gradebook.assignments):
            course = Course(Path(self.config.CourseDirectory.root))
            for warning in apply_deadline(course, gradebook):
                self.log.warning("%s", warning)
        super().export(gradebook)
