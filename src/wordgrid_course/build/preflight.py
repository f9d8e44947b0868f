"""Every reason to refuse a build, found before anything is changed."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import indent

from ..course import ASSIGNMENT, Course
from ..errors import UserError
from ..feedback.findings import cell_findings, finding_text
from ..grade import Grader
from ..notebook_files import read_notebook
from .generate import generate_release
from .leaks import leaks
from .structure import changes_after_grading, structure_faults

_MOST_SHOWN = 5


def preflight(course: Course) -> None:
    masters = {path.name: read_notebook(path) for path in course.master_notebooks()}
    if not masters:
        raise UserError(f"source/{ASSIGNMENT}/ has no notebook. Put at least one master back.")
    _refuse(structure_faults(masters))
    with course.gradebook() as gradebook:
        _refuse(changes_after_grading(masters, gradebook))
    with tempfile.TemporaryDirectory() as scratch:
        draft = generate_release(course, Path(scratch), record=False)
        _refuse(leaks(masters, draft))
        _refuse(_marking_faults(course, draft))


def _refuse(faults: Iterable[str]) -> None:
    if lines := [f"- {fault}" for fault in faults]:
        if len(lines) > _MOST_SHOWN:
            lines[_MOST_SHOWN:] = [f"- and {len(lines) - _MOST_SHOWN} more."]
        raise UserError("\n".join(["Nothing was built, and the old release is kept.", *lines]))


def _marking_faults(course: Course, draft: Path) -> Iterator[str]:
    """The masters must earn every point, and the untouched release none."""
    with Grader(course.master_notebooks(), course.settings, jobs=1) as grader:
        marked = dict(grader.grade([course.source, draft]))
    for master in marked[course.source]:
        findings = cell_findings(master.notebook)
        for cell, points in master.points.items():
            if points is not None and points < master.max_points[cell]:
                why = (
                    f"\n{indent(finding_text(findings[cell]), '    ')}" if cell in findings else ""
                )
                yield f"The master solution fails {cell}. Mend the solution or the test.{why}"
    for blank in marked[draft]:
        for cell in (cell for cell, points in blank.points.items() if points):
            yield f"An untouched notebook passes {cell}. Make that test call the student's code."
