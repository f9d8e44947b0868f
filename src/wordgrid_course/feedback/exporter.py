"""Makes `nbgrader generate_feedback` and Formgrader's button write the kit's page."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter

from ..course.assignment import Assignment
from ..course.course import Course
from ..course.nbgrader_hook import KitExporter
from .pages import Pages
from .returns import pack_feedback


class FeedbackExporter(KitExporter, HTMLExporter):
    """An ordinary assignment keeps nbgrader's page, which shows the hidden tests too."""

    being = "given feedback"

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._pages: dict[str, Pages] = {}

    def step_in(self, converter: Any, assignment: Assignment) -> None:
        is_graded = any(Path(folder).name == assignment.name for folder in converter.assignments)
        if is_graded and not assignment.awaits_trial:
            pages = self._pages[assignment.name] = Pages(assignment)
            for warning in pages.warnings:
                self.log.warning("%s", warning)

    def step_out(self, converter: Any, assignment: Assignment) -> None:
        if pages := self._pages.get(assignment.name):
            for student, marks in pages.graded.items():
                if marks.team and assignment.feedback(marks.work_of).exists():
                    pages.write(student)
            pack_feedback(assignment)

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        name = resources["nbgrader"]["assignment"]
        if (pages := self._pages.get(name)) is None:
            converter: Any = self.parent
            assignment = Assignment(Course.of(converter.coursedir), name)
            if assignment.returns.exists():
                command = assignment.command("feedback")
                self.log.warning("returns/ keeps its old pages until you run `%s`.", command)
            return super().from_filename(filename, resources, **kw)
        return pages.page(resources["nbgrader"]["student"]), self._init_resources(resources)
