"""The marks as they stand, for the stages that pass them on."""

from ..course.assignment import Assignment
from ..errors import UserError
from ..gradebook.marks import StudentMarks, read_marks
from ..gradebook.opening import built_gradebook
from ..gradebook.penalties import apply_deadline
from ..tables import listed
from .records import flagged, stale


def current_marks(assignment: Assignment) -> tuple[list[StudentMarks], list[str]]:
    """The marks under today's deadline, with warnings."""
    with built_gradebook(assignment) as gradebook:
        warnings = apply_deadline(assignment, gradebook)
    marks = read_marks(assignment)
    if not any(student.graded for student in marks):
        step = "grade" if any(student.submitted for student in marks) else "collect"
        raise UserError(f"Nobody has been graded yet. Run `{assignment.command(step)}` first.")
    waiting = [student.label for student in marks if student.submitted and not student.graded]
    unmarked = [
        student.label
        for student in marks
        if student.graded and any(t.awaits_marking for p in student.parts for t in p.tests)
    ]
    grade = assignment.command("grade")
    return marks, [
        *listed(
            "Have answers that count as 0 until you mark them in Formgrader", unmarked, most=10
        ),
        *listed("Handed in, but scored 0", [s.label for s in marks if s.graded and not s.points]),
        *listed(f"Need your attention, as `{grade}` explains", flagged(assignment), most=10),
        *warnings,
        *listed(f"Left out until you run `{grade}`", waiting, most=10),
        *listed(
            f"OUT OF DATE: the work or the tests have changed. Run `{grade}`",
            stale(assignment),
            most=10,
        ),
    ]
