"""Makes `nbgrader generate_feedback` and Formgrader's button write the kit's page."""

import functools
from typing import Any

from nbconvert.exporters import HTMLExporter

from ..course.assignment import Assignment
from ..course.course import Course
from .pages import Pages


class FeedbackExporter(HTMLExporter):
    """An ordinary assignment keeps nbgrader's page, which shows the hidden tests too."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._pages_of = functools.cache(self._read_pages)

    def _read_pages(self, name: str) -> Pages | None:
        converter: Any = self.parent
        assignment = Assignment(Course.of(converter.coursedir), name)
        if not assignment.uses_kit or assignment.awaits_trial:
            return None
        pages = Pages(assignment)
        for warning in pages.warnings:
            self.log.warning("%s", warning)
        return pages

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        if (pages := self._pages_of(resources["nbgrader"]["assignment"])) is None:
            return super().from_filename(filename, resources, **kw)
        return pages.page(resources["nbgrader"]["student"]), self._init_resources(resources)
