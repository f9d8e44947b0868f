"""Makes plain `nbgrader export` apply the course's deadlines too."""

import sys
from pathlib import Path
from typing import Any

from nbgrader.plugins import CsvExportPlugin

from ..course.assignment import Assignment, assignments_of
from ..course.course import Course
from ..course.lock import locked
from ..errors import UserError, accidents_explained
from ..grade.summary import awaiting
from ..gradebook.marks import read_marks
from ..gradebook.partners import has_teams
from ..gradebook.penalties import apply_deadline


class ExportAfterDeadline(CsvExportPlugin):
    """nbgrader's own CSV, once the penalties reflect the current deadline and manual marks."""

    def export(self, gradebook: Any) -> None:
        course = Course(Path(self.config.CourseDirectory.root))
        try:
            with accidents_explained(), locked(course, "exported"):
                self._apply_deadlines(course, gradebook)
                super().export(gradebook)
        except UserError as error:
            self.log.error("%s", error)
            sys.exit(1)

    def _apply_deadlines(self, course: Course, gradebook: Any) -> None:
        built = {stored.name for stored in gradebook.assignments}
        for assignment in assignments_of(course):
            settings = assignment.settings
            has_rules = settings.deadline.keys() - {"timezone"} or assignment.state.exists()
            if assignment.name in built and (assignment.is_default or has_rules):
                for warning in (*apply_deadline(assignment, gradebook), *_untold(assignment)):
                    self.log.warning("%s: %s", assignment.name, warning)


def _untold(assignment: Assignment) -> list[str]:
    """What nbgrader's own file cannot show."""
    ours = f"`{assignment.command('export')}`"
    waiting = awaiting(assignment, read_marks(assignment))
    notes = [f"{line} They count as 0 in this file; {ours} leaves them out." for line in waiting]
    return notes + [f"Partners share a mark only in {ours}."] * has_teams(assignment)
