"""The plain CSV: a row for each student, with marks by part."""

from collections import Counter
from datetime import UTC
from pathlib import Path

from ..course import Course
from ..errors import UserError
from ..grade import stale
from ..lateness import Policy, apply_deadline, read_policy
from ..marks import StudentMarks, read_marks
from ..tables import count, listed, write_table


def export_marks(course: Course, to: Path) -> list[str]:
    """Writes the CSV, and returns lines that say what it holds and what needs a look."""
    check_destination(to)
    marks, warnings = current_marks(course)
    policy = read_policy(course.settings)
    write_table(to, [_header(marks[0]), *(_row(student, policy) for student in marks)])
    absent = [student.label for student in marks if not student.submitted]
    lines = [f"Wrote the marks of {count(sum(student.graded for student in marks))} to {to}."]
    return [*lines, *listed("No submission, so left blank", absent), *warnings]


def check_destination(to: Path) -> None:
    if to.is_dir():
        raise UserError(f"{to} is a folder. Name a file, such as {to / 'grades.csv'}.")
    if to.suffix.lower() not in ("", ".csv", ".tsv", ".txt", ".xls"):
        raise UserError(f"The marks are written as CSV text. Use a name like {to.stem}.csv.")


def current_marks(course: Course) -> tuple[list[StudentMarks], list[str]]:
    """The marks under today's deadline, with warnings."""
    with course.built_gradebook() as gradebook:
        warnings = apply_deadline(course, gradebook)
    marks = read_marks(course)
    if not any(student.graded for student in marks):
        step = "grade" if any(student.submitted for student in marks) else "collect"
        raise UserError(f"Nobody has been graded yet. Run `wordgrid {step}` first.")
    waiting = [student.label for student in marks if student.submitted and not student.graded]
    return marks, [
        *listed("Handed in, but scored 0", [s.label for s in marks if s.graded and not s.points]),
        *warnings,
        *listed("Left out until you run `wordgrid grade`", waiting, most=10),
        *listed(
            "OUT OF DATE: the work or the tests have changed. Run `wordgrid grade`",
            stale(course),
            most=10,
        ),
    ]


def _header(student: StudentMarks) -> list[str]:
    uses = Counter(part.id for part in student.parts)
    parts = [p.id if uses[p.id] == 1 else f"{p.notebook}/{p.id}" for p in student.parts]
    after = ["points", "late_penalty", "total", "out_of", "submitted_at", "days_late"]
    return ["student", "name", "lms_id", "status", *parts, *after]


def _row(student: StudentMarks, policy: Policy) -> list[str | float]:
    who = [student.id, student.name, student.lms_id]
    if not student.graded:
        status = "not graded" if student.submitted else "no submission"
        return [*who, status, *[""] * (len(student.parts) + 3), student.maximum, "", ""]
    when = student.submitted_at
    return [
        *who,
        "graded",
        *(part.points for part in student.parts),
        student.points,
        student.late_penalty,
        student.total,
        student.maximum,
        when.astimezone(policy.zone or UTC).isoformat(timespec="seconds") if when else "",
        policy.days_late_of(student) if when else "",
    ]
