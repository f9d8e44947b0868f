"""Writes the feedback pages."""

import shutil
import sys

from ..course import Course
from ..errors import UserError
from ..files import write_atomically
from ..lateness import apply_deadline, read_policy
from ..marks import read_marks
from ..progress import progress
from .html import TEMPLATES
from .review import Titles, review

# nbgrader's exchange needs these beside the pages, to return them to the right student.
_EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")


class Pages:
    """Makes any graded student's page, from one reading of the gradebook."""

    def __init__(self, course: Course) -> None:
        self._course = course
        with course.built_gradebook() as gradebook:
            self.warnings = apply_deadline(course, gradebook)
        self._policy = read_policy(course.settings)
        self._titles = Titles(course)
        everyone = read_marks(course)
        self.graded = {student.id: student for student in everyone if student.graded}
        self.waiting = [s.id for s in everyone if s.submitted and not s.graded]

    def page(self, student: str) -> str:
        marks = self.graded[student]
        return TEMPLATES.get_template("page.html").render(
            review=review(self._course, marks),
            marks=marks,
            titles=self._titles,
            days_late=self._policy.days_late_of(marks),
        )


def write_feedback(course: Course) -> list[str]:
    """Returns the students who got a page."""
    pages = Pages(course)
    if not pages.graded:
        raise UserError("No work has been graded yet. Run `wordgrid grade` first.")
    for warning in pages.warnings:
        print(warning, file=sys.stderr)
    if pages.waiting:
        print(f"No page for {', '.join(pages.waiting)}: run `wordgrid grade`.", file=sys.stderr)
    for student, marks in progress(pages.graded.items(), "Writing feedback"):
        page, folder = pages.page(student), course.feedback(student)
        # The exchange returns feedback by notebook, so each gets a copy of the whole page.
        for notebook in {part.notebook for part in marks.parts}:
            write_atomically(folder / f"{notebook}.html", page)
        for name in _EXCHANGE_FILES:
            if (course.autograded(student) / name).is_file():
                shutil.copyfile(course.autograded(student) / name, folder / name)
    return list(pages.graded)
