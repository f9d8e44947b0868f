"""Makes `nbgrader generate_feedback` and Formgrader's button write the kit's page."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter

from ..course.assignment import Assignment
from ..course.nbgrader_hook import KitExporter
from .pages import Pages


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

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        if (pages := self._pages.get(resources["nbgrader"]["assignment"])) is None:
            return super().from_filename(filename, resources, **kw)
        return pages.page(resources["nbgrader"]["student"]), self._init_resources(resources)
