"""Makes `nbgrader generate_feedback` and Formgrader's button write the kit's page."""

from functools import cached_property
from pathlib import Path
from typing import Any

from nbconvert.exporters import HTMLExporter

from ..course.assignment import Assignment, default_assignment
from ..course.course import Course
from .pages import Pages


class FeedbackExporter(HTMLExporter):
    """nbgrader's own page shows the whole notebook, hidden tests included."""

    @cached_property
    def _assignment(self) -> Assignment:
        converter: Any = self.parent
        return default_assignment(Course(Path(converter.coursedir.root)))

    @cached_property
    def _pages(self) -> Pages:
        pages = Pages(self._assignment)
        for warning in pages.warnings:
            self.log.warning("%s", warning)
        return pages

    def from_filename(self, filename: str, resources: Any = None, **kw: Any) -> Any:
        if resources["nbgrader"]["assignment"] != self._assignment.name:
            return super().from_filename(filename, resources, **kw)
        page = self._pages.page(resources["nbgrader"]["student"])
        return page, self._init_resources(resources)
