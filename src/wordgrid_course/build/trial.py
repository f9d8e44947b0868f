"""Marks the masters and the draft release, to see that the tests tell the two apart."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from wordgrid.checking.report import full_text

from ..course.assignment import Assignment
from ..marking.findings import cell_findings
from ..marking.marked import MarkedNotebook
from ..marking.pool import Grader


def trial_faults(assignment: Assignment, draft: Path) -> Iterator[str]:
    with (
        tempfile.TemporaryDirectory() as scratch,
        Grader(assignment.master_notebooks(), assignment.settings, jobs=1) as grader,
    ):
        # What a student has after deleting the starter's `raise`, which can hide an answer below.
        unblocked = Path(scratch)
        for path in draft.glob("*.ipynb"):
            text = path.read_bytes().replace(b"raise NotImplementedError()", b"pass")
            (unblocked / path.name).write_bytes(text)
        marked = dict(grader.grade([assignment.source, draft, unblocked]))

    for master in marked[assignment.source]:
        findings = cell_findings(master.notebook)
        for cell, points in master.points.items():
            if points is not None and points < master.max_points[cell]:
                why = indent(f"\n{full_text(findings[cell])}", "    ") if cell in findings else ""
                yield f"The master solution fails {cell}. Mend the solution or the test.{why}"

    blank, given_away = _earned(marked[draft]), _earned(marked[unblocked])
    for part in assignment.parts():
        cells = [test.label for test in part.tests]
        if sum(given_away.get(cell, 0) for cell in cells) > part.points / 2:
            yield (
                f"The starter code of {part.id} holds most of its solution. Move that code "
                "between ### BEGIN SOLUTION and ### END SOLUTION."
            )
        elif passed := [cell for cell in cells if cell in blank]:
            yield (
                f"An untouched notebook passes {', '.join(passed)}. "
                "Make each test depend on the student's answer."
            )


def _earned(notebooks: list[MarkedNotebook]) -> dict[str, float]:
    return {cell: points for each in notebooks for cell, points in each.points.items() if points}
