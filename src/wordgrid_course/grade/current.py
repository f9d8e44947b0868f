"""The marks as they stand, for the stages that pass them on."""

from ..course.assignment import Assignment
from ..errors import UserError
from ..gradebook.marks import StudentMarks, read_marks
from ..gradebook.opening import built_gradebook
from ..gradebook.partners import current_teams, share_marks
from ..gradebook.penalties import apply_deadline
from ..tables import listed
from .records import flagged, stale
from .summary import awaiting


def current_marks(assignment: Assignment) -> tuple[list[StudentMarks], list[str]]:
    """The marks under today's deadline, shared between partners, with warnings."""
    with built_gradebook(assignment) as gradebook:
        warnings = apply_deadline(assignment, gradebook)
    teams, problems = current_teams(assignment)
    marks = graded_marks(assignment)
    shared, notes = share_marks(marks, teams)
    waiting = [student.label for student in marks if student.submitted and not student.graded]
    zeros = [s.label for s in shared if s.graded and not (s.points or s.unmarked)]
    grade = assignment.command("grade")
    return shared, [
        *awaiting(assignment, marks),
        *listed("Handed in, but scored 0", zeros),
        *listed(f"Need your attention, as `{grade}` explains", flagged(assignment), most=10),
        *warnings,
        *notes,
        *listed("Partners who do NOT share a mark", problems),
        *listed(f"Left out until you run `{grade}`", waiting, most=10),
        *listed(
            f"OUT OF DATE: the work or the tests have changed. Run `{grade}`",
            stale(assignment),
            most=10,
        ),
    ]


def graded_marks(assignment: Assignment) -> list[StudentMarks]:
    """Each student's own marks, once anybody has some."""
    marks = read_marks(assignment)
    if not any(student.graded for student in marks):
        step = "grade" if any(student.submitted for student in marks) else "collect"
        raise UserError(f"Nobody has been graded yet. Run `{assignment.command(step)}` first.")
    return marks
