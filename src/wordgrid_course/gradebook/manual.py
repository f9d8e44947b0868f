"""Enters marks and comments as Formgrader does."""

from collections.abc import Sequence
from dataclasses import dataclass

from nbgrader.api import SubmittedNotebook

from ..course.assignment import Assignment
from .opening import built_gradebook


@dataclass(frozen=True)
class ManualMark:
    """`points` is by cell id, and None where the automatic mark stands."""

    student: str
    notebook: str
    part: str
    points: dict[str, float | None]
    comment: str | None


def save_manual_marks(assignment: Assignment, marks: Sequence[ManualMark]) -> None:
    """All of them or none."""
    with built_gradebook(assignment) as gradebook, gradebook.db.no_autoflush:
        for mark in marks:
            notebook: SubmittedNotebook = gradebook.find_submission_notebook(
                mark.notebook, assignment.name, mark.student
            )
            for grade in (grade for grade in notebook.grades if grade.name in mark.points):
                grade.manual_score, grade.needs_manual_grade = mark.points[grade.name], False
            for comment in (comment for comment in notebook.comments if comment.name == mark.part):
                comment.manual_comment = mark.comment or comment.manual_comment
        gradebook.db.commit()
