"""Writes the feedback pages."""

import shutil

from ..course import ASSIGNMENT, Course
from ..export.plain import current_marks
from ..files import write_atomically
from ..grade.submission import EXCHANGE_FILES
from ..lateness import read_policy
from ..progress import progress
from ..tables import count
from .html import TEMPLATES
from .review import Titles, review


class Pages:
    """Makes any graded student's page, from one reading of the gradebook."""

    def __init__(self, course: Course) -> None:
        self._course = course
        everyone, self.warnings = current_marks(course)
        self._policy = read_policy(course.settings)
        self._titles = Titles(course)
        self.graded = {student.id: student for student in everyone if student.graded}

    def page(self, student: str) -> str:
        marks = self.graded[student]
        return TEMPLATES.get_template("page.html").render(
            review=review(self._course, marks),
            marks=marks,
            titles=self._titles,
            days_late=self._policy.days_late_of(marks),
        )


def write_feedback(course: Course) -> list[str]:
    """Returns lines that say what was written and what needs a look."""
    pages = Pages(course)
    for student, marks in progress(pages.graded.items(), "Writing feedback"):
        page, folder = pages.page(student), course.feedback(student)
        # The exchange returns feedback by notebook, so each gets a copy of the whole page.
        for notebook in {part.notebook for part in marks.parts}:
            write_atomically(folder / f"{notebook}.html", page)
        # It needs these beside the pages, to return them to the right student.
        for name in EXCHANGE_FILES:
            if (course.autograded(student) / name).is_file():
                shutil.copyfile(course.autograded(student) / name, folder / name)
    where = f"feedback/<student>/{ASSIGNMENT}/"
    return [f"Wrote feedback for {count(len(pages.graded))} in {where}.", *pages.warnings]
