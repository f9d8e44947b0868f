"""What the kit's steps inside an nbgrader command share."""

from fnmatch import fnmatchcase
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from ..errors import UserError
from .assignment import Assignment, assignments_of
from .course import Course


class KitExporter(NotebookExporter):
    """Steps in for each chosen assignment that uses the kit, and leaves the others to nbgrader.

    nbgrader makes its exporter once it has listed the notebooks, and before it opens or deletes
    any. Its hooks and preprocessors come later, and it swallows a hook's exceptions.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        converter: Any = self.parent
        wanted = converter.coursedir.assignment_id
        try:
            for assignment in assignments_of(Course.of(converter.coursedir)):
                if fnmatchcase(assignment.name, wanted) and assignment.uses_kit:
                    self.step_in(converter, assignment)
        except UserError as error:
            converter.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def step_in(self, converter: Any, assignment: Assignment) -> None:
        raise NotImplementedError
