"""Reads and writes nbgrader's gradebook in bulk: one transaction for each student.

nbgrader's own stages commit once for each cell, which takes longer than marking does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from nbgrader.api import (
    Comment,
    Grade,
    Gradebook,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
    new_uuid,
)
from sqlalchemy import bindparam, select

from ..course import ASSIGNMENT
from ..errors import UserError
from .masters import Master, squeezed
from .results import MarkedNotebook

_GRADES, _COMMENTS = Grade.__table__, Comment.__table__
_NOTEBOOKS, _SUBMISSIONS = SubmittedNotebook.__table__, SubmittedAssignment.__table__
_STUDENTS = Student.__table__


@dataclass
class Standing:
    """`points` are the autograder's, by notebook and cell. `total` includes manual marks, and is
    None for a student who was never graded. `doubts` are about manual marks that may be outdated.
    """

    points: dict[str, dict[str, float | None]]
    total: float | None = None
    doubts: list[str] = field(default_factory=list)


class Ledger:
    def __init__(self, gradebook: Gradebook, masters: Sequence[Master]) -> None:
        self._db = gradebook.db
        assignment = gradebook.find_assignment(ASSIGNMENT)
        notebooks = {notebook.name: notebook for notebook in assignment.notebooks}
        _require_built(notebooks, masters)
        self._maxima = {master.name: master.max_points for master in masters}
        self._assignment = assignment.id
        self._notebooks = {name: notebook.id for name, notebook in notebooks.items()}
        self._graded = {n: _ids(*b.grade_cells, *b.task_cells) for n, b in notebooks.items()}
        self._commented = {n: _ids(*b.solution_cells, *b.task_cells) for n, b in notebooks.items()}
        self._cell_names = {
            key: (notebook, name)
            for notebook, cells in self._graded.items()
            for name, key in cells.items()
        }

    def _grades(self, student: str) -> list[Any]:
        query = select(_GRADES).select_from(_GRADES.join(_NOTEBOOKS).join(_SUBMISSIONS))
        cells = _GRADES.c.cell_id.in_(self._cell_names)
        notebooks = _NOTEBOOKS.c.notebook_id.in_(self._notebooks.values())
        # Naming the cells and notebooks lets the database use its indexes, which start with them.
        return list(
            self._db.execute(query.where(cells, notebooks, *self._is_submission_of(student)))
        )

    def _is_submission_of(self, student: str) -> tuple[Any, Any]:
        columns = _SUBMISSIONS.c
        return columns.assignment_id == self._assignment, columns.student_id == student

    def standing(self, student: str) -> Standing:
        standing = Standing({name: {} for name in self._notebooks})
        for row in self._grades(student):
            notebook, cell = self._cell_names[row.cell_id]
            standing.points[notebook][cell] = row.auto_score
            score = row.auto_score if row.manual_score is None else row.manual_score
            if score is not None:
                standing.total = round((standing.total or 0) + score + (row.extra_credit or 0), 6)
            if row.manual_score is not None:
                standing.doubts += _doubts(row, cell, self._maxima[notebook][cell])
        standing.doubts.sort()
        return standing

    def students(self) -> set[str]:
        """Everyone who has marks for the assignment."""
        return set(self._db.scalars(self._students()))

    def late_students(self) -> set[str]:
        penalised = _NOTEBOOKS.c.late_submission_penalty > 0
        return set(self._db.scalars(self._students().join(_NOTEBOOKS).where(penalised)))

    def _students(self) -> Any:
        return select(_SUBMISSIONS.c.student_id).filter_by(assignment_id=self._assignment)

    def save(self, student: str, marked: Sequence[MarkedNotebook], at: datetime | None) -> None:
        """Manual marks, extra credit and comments stay as they are."""
        self._row(_STUDENTS, id=student)
        submission = self._row(_SUBMISSIONS, assignment_id=self._assignment, student_id=student)
        self._stamp(student, at)
        for notebook in marked:
            key = self._notebooks[notebook.name]
            row = self._row(_NOTEBOOKS, assignment_id=submission, notebook_id=key)
            self._save_grades(row, notebook)
            self._save_comments(row, notebook)
        self._db.commit()

    def save_times(self, times: dict[str, datetime | None]) -> None:
        for student, at in times.items():
            self._stamp(student, at)
        self._db.commit()

    def _stamp(self, student: str, at: datetime | None) -> None:
        update = _SUBMISSIONS.update().where(*self._is_submission_of(student))
        self._db.execute(update.values(timestamp=at))

    def _row(self, table: Any, **values: str) -> str:
        """The id of the row with these values, which is added if there is none."""
        key: str | None = self._db.scalar(select(table.c.id).filter_by(**values))
        if key is None:
            key = values.setdefault("id", new_uuid())
            self._db.execute(table.insert(), values)
        return key

    def _save_grades(self, notebook_id: str, marked: MarkedNotebook) -> None:
        before = self._existing(_GRADES, notebook_id, self._graded[marked.name])
        values = {}
        for name, cell in self._graded[marked.name].items():
            points, old = marked.points[name], before.get(cell)
            needs_look = points is None
            if old is not None and old.manual_score is not None:
                # As in nbgrader, but a mark is not reopened when nothing about it has moved.
                needs_look = needs_look or old.needs_manual_grade or old.auto_score != points
            values[cell] = {"auto_score": points, "needs_manual_grade": needs_look}
        self._write(_GRADES, notebook_id, values, before)

    def _save_comments(self, notebook_id: str, marked: MarkedNotebook) -> None:
        cells = self._commented[marked.name]
        values = {
            cell: {"auto_comment": "No response." if name in marked.unanswered else None}
            for name, cell in cells.items()
        }
        self._write(_COMMENTS, notebook_id, values, self._existing(_COMMENTS, notebook_id, cells))

    def _existing(self, table: Any, notebook_id: str, cells: dict[str, str]) -> dict[str, Any]:
        wanted = table.c.cell_id.in_(cells.values()), table.c.notebook_id == notebook_id
        return {row.cell_id: row for row in self._db.execute(select(table).where(*wanted))}

    def _write(
        self, table: Any, notebook_id: str, values: dict[str, Any], before: dict[str, Any]
    ) -> None:
        added = [
            {"id": new_uuid(), "cell_id": cell, "notebook_id": notebook_id, **columns}
            for cell, columns in values.items()
            if cell not in before
        ]
        changed = [{"key": before[cell].id, **values[cell]} for cell in before]
        if added:
            self._db.execute(table.insert(), added)
        if changed:
            self._db.execute(table.update().where(table.c.id == bindparam("key")), changed)


def _doubts(grade: Any, cell: str, maximum: float) -> list[str]:
    mark = f"The manual mark of {grade.manual_score:g} for {cell}"
    if grade.manual_score > maximum:
        return [f"{mark} is more than the cell's {maximum:g}. Correct it in Formgrader."]
    if not grade.needs_manual_grade:
        return []
    now = "" if grade.auto_score is None else f", which gives {grade.auto_score:g}"
    return [f"{mark} is older than a regrade{now}. In Formgrader, resolve it or clear it."]


def _ids(*cells: Any) -> dict[str, str]:
    return {cell.name: cell.id for cell in cells}


def _require_built(notebooks: dict[str, Any], masters: Sequence[Master]) -> None:
    """The gradebook holds the cells and points of the last build, and must match the masters."""
    changed = sorted(notebooks.keys() ^ {master.name for master in masters})
    for master in masters:
        if notebook := notebooks.get(master.name):
            graded = (*notebook.grade_cells, *notebook.task_cells)
            points = {cell.name: cell.max_score for cell in graded}
            sources = {cell.name: squeezed(cell.source) for cell in notebook.source_cells}
            cells = {name for name, _ in points.items() ^ master.max_points.items()}
            cells |= {
                cell.grade_id
                for cell in master.cells
                if cell.kind == "code" and cell.role in ("test", "given")
                if sources.get(cell.grade_id) != squeezed(cell.source)
            }
            cells |= {c.name for c in notebook.solution_cells} ^ {
                c.grade_id for c in master.solutions
            }
            changed += [f"{master.name}, cell {name}" for name in sorted(cells)]
    if changed:
        more = f", and {len(changed) - 1} more" if len(changed) > 1 else ""
        raise UserError(
            f"The master notebooks have changed since the last build ({changed[0]}{more}). "
            "Run `wordgrid build`, then grade again."
        )
