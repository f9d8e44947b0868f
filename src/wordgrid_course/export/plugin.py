"""Makes plain `nbgrader export` apply the course's deadlines too."""

from pathlib import Path
from typing import Any

from nbgrader.plugins import CsvExportPlugin

from ..course.assignment import default_assignment
from ..course.course import Course
from ..gradebook.penalties import apply_deadline


class ExportAfterDeadline(CsvExportPlugin):
    """nbgrader's own CSV, once the penalties reflect the current deadline and manual marks."""

    def export(self, gradebook: Any) -> None:
        assignment = default_assignment(Course(Path(self.config.CourseDirectory.root)))
        if any(stored.name == assignment.name for stored in gradebook.assignments):
            for warning in apply_deadline(assignment, gradebook):
                self.log.warning("%s", warning)
        super().export(gradebook)
