"""Every student's marks, read from nbgrader's gradebook in a few queries.

nbgrader's own totals are subqueries over an unindexed column: their cost grows with the square
of the class.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from nbgrader.api import (
    Comment,
    Grade,
    Gradebook,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
)

from .course import ASSIGNMENT, Course
from .rubric import owning_part


def tidy(points: float) -> float:
    """Without the noise that adding up floats leaves."""
    return round(points, 6) + 0.0


@dataclass(frozen=True, slots=True)
class CellMarks:
    """One test cell. `points` is the manual mark, else the automatic one, plus extra credit."""

    id: str
    points: float
    maximum: float
    auto: float | None = None
    manual: float | None = None
    extra_credit: float = 0.0

    @property
    def passed(self) -> bool:
        return self.points >= self.maximum


@dataclass(frozen=True, slots=True)
class PartMarks:
    """One solution cell with its tests, and the comment typed for it in Formgrader."""

    id: str
    notebook: str
    tests: tuple[CellMarks, ...]
    comment: str = ""

    @property
    def points(self) -> float:
        return tidy(sum(test.points for test in self.tests))

    @property
    def maximum(self) -> float:
        return tidy(sum(test.maximum for test in self.tests))


@dataclass(frozen=True, slots=True)
class StudentMarks:
    """`submitted` without `graded` means that the work is still waiting in submitted/."""

    id: str
    name: str
    parts: tuple[PartMarks, ...]
    submitted: bool
    graded: bool
    submitted_at: datetime | None = None
    seconds_late: float = 0.0
    late_penalty: float = 0.0
    email: str = ""
    lms_id: str = ""

    @property
    def label(self) -> str:
        return f"{self.id} ({self.name})" if self.name else self.id

    @property
    def points(self) -> float:
        """Before the late penalty."""
        return tidy(sum(part.points for part in self.parts))

    @property
    def total(self) -> float:
        return tidy(max(0.0, self.points - self.late_penalty))

    @property
    def maximum(self) -> float:
        return tidy(sum(part.maximum for part in self.parts))


@dataclass(frozen=True)
class _Part:
    id: str
    notebook: str
    cells: list[tuple[str, str, float]]  # the gradebook's key, the cell's id, its points


def read_marks(course: Course) -> list[StudentMarks]:
    """Everyone in the gradebook or in submitted/, ordered by id."""
    with course.built_gradebook() as gradebook:
        assignment = gradebook.find_assignment(ASSIGNMENT)
        layout = [part for notebook in assignment.notebooks for part in _parts(course, notebook)]
        due: datetime | None = assignment.duedate
        submissions = {row.student_id: row for row in _submissions(gradebook, assignment.id)}
        scores = _scores(gradebook, assignment.id)
        comments = _comments(gradebook, assignment.id)
        penalties = _penalties(gradebook, assignment.id)
        columns = Student.id, Student.first_name, Student.last_name, Student.email
        people = {row.id: row for row in gradebook.db.query(*columns, Student.lms_user_id)}

    waiting = set(course.students())
    marks = []
    for student in sorted(people.keys() | submissions.keys() | waiting):
        person, submission = people.get(student), submissions.get(student)
        handed_in: datetime | None = submission.timestamp if submission else None
        late = timedelta()
        if submission and handed_in and due:
            late = max(late, handed_in - due - (submission.extension or timedelta()))
        parts = tuple(
            PartMarks(
                part.id,
                part.notebook,
                tuple(
                    _cell(name, most, scores[student].get(key)) for key, name, most in part.cells
                ),
                comments.get((student, part.notebook, part.id), ""),
            )
            for part in layout
        )
        marks.append(
            StudentMarks(
                id=student,
                name=full_name(person) if person else "",
                parts=parts,
                submitted=submission is not None or student in waiting,
                graded=any(score[:2] != (None, None) for score in scores[student].values()),
                submitted_at=handed_in.replace(tzinfo=UTC) if handed_in else None,
                seconds_late=late.total_seconds(),
                late_penalty=tidy(penalties[student]),
                email=(person.email or "") if person else "",
                lms_id=(person.lms_user_id or "") if person else "",
            )
        )
    return marks


def full_name(student: Any) -> str:
    return " ".join(name for name in (student.first_name, student.last_name) if name)


_Score = tuple[float | None, float | None, float | None]


def _cell(name: str, maximum: float, score: _Score | None) -> CellMarks:
    auto, manual, extra = score or (None, None, None)
    given = auto if manual is None else manual
    points = 0.0 if given is None else given + (extra or 0.0)
    return CellMarks(name, points, maximum, auto, manual, extra or 0.0)


def _parts(course: Course, notebook: Any) -> list[_Part]:
    """The gradebook says which cells count; the master says in which order they come."""
    position = {name: index for index, name in enumerate(_cell_ids(course, notebook.name))}

    def place(name: str) -> int:
        return position.get(name, len(position))

    answers = sorted((c.name for c in (*notebook.solution_cells, *notebook.task_cells)), key=place)
    parts = {name: _Part(name, notebook.name, []) for name in answers}
    for cell in sorted((*notebook.grade_cells, *notebook.task_cells), key=lambda c: place(c.name)):
        owner = owning_part(cell.name, [a for a in answers if place(a) <= place(cell.name)])
        part = parts.setdefault(owner, _Part(owner, notebook.name, []))
        part.cells.append((cell.id, cell.name, cell.max_score))
    return sorted(parts.values(), key=lambda part: place(part.id))


def _cell_ids(course: Course, notebook: str) -> list[str]:
    try:
        cells = json.loads((course.source / f"{notebook}.ipynb").read_bytes())["cells"]
        return [cell["metadata"].get("nbgrader", {}).get("grade_id", "") for cell in cells]
    except (OSError, ValueError, KeyError):
        return []  # A master that is being edited must not keep the marks from being read.


def _submissions(gradebook: Gradebook, assignment: str) -> Iterable[Any]:
    table = SubmittedAssignment
    rows: Iterable[Any] = gradebook.db.query(
        table.student_id, table.timestamp, table.extension
    ).filter(table.assignment_id == assignment)
    return rows


def _by_student(gradebook: Gradebook, assignment: str, *columns: Any) -> Any:
    return (
        gradebook.db.query(SubmittedAssignment.student_id, *columns)
        .select_from(SubmittedNotebook)
        .join(SubmittedAssignment, SubmittedNotebook.assignment_id == SubmittedAssignment.id)
        .filter(SubmittedAssignment.assignment_id == assignment)
    )


def _scores(gradebook: Gradebook, assignment: str) -> dict[str, dict[str, _Score]]:
    columns = Grade.cell_id, Grade.auto_score, Grade.manual_score, Grade.extra_credit
    rows = _by_student(gradebook, assignment, *columns).join(SubmittedNotebook.grades)
    scores: dict[str, dict[str, _Score]] = defaultdict(dict)
    for student, cell, auto, manual, extra in rows.yield_per(5000):
        scores[student][cell] = auto, manual, extra
    return scores


def _comments(gradebook: Gradebook, assignment: str) -> dict[tuple[str, str, str], str]:
    rows = _by_student(gradebook, assignment, Comment).join(SubmittedNotebook.comments)
    return {
        (student, comment.cell.notebook.name, comment.cell.name): comment.manual_comment
        for student, comment in rows.filter(Comment.manual_comment != "")
    }


def _penalties(gradebook: Gradebook, assignment: str) -> dict[str, float]:
    penalties: dict[str, float] = defaultdict(float)
    column = SubmittedNotebook.late_submission_penalty
    for student, penalty in _by_student(gradebook, assignment, column):
        penalties[student] += penalty or 0.0
    return penalties
