"""What a person has to look at: unmarked answers, and the parts that the grader is unsure of."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..course.assignment import Assignment
from ..grade.summary import doubt_of
from ..gradebook.marks import CellMarks, PartMarks, StudentMarks
from ..marking.marked import answers_in, markers_flags
from ..notebooks.masters import squeezed
from ..notebooks.reading import Json, cell_name, open_notebook
from ..tables import count, tidy

_ASIDE = "The answer's cell is blank. This text is from elsewhere in the notebook."


@dataclass(frozen=True)
class Piece:
    """One student's answer to one part. `doubts` are the grader's."""

    student: StudentMarks
    part: PartMarks
    answer: str
    doubts: tuple[str, ...]

    @property
    def digest(self) -> str:
        """Changes with the answer, and with the points that a mark for it builds on."""
        points = [(test.auto, test.maximum) for test in self.part.tests]
        return hashlib.sha256(ascii((squeezed(self.answer), points)).encode()).hexdigest()[:20]

    @property
    def is_flagged(self) -> bool:
        return not self.part.awaits_marking

    @property
    def mark(self) -> float | None:
        """What a person has given, without extra credit."""
        cells = marked_cells(self.part)
        if all(cell.manual is None for cell in cells):
            return None
        return tidy(sum(cell.points - cell.extra_credit for cell in cells))

    def unnamed(self, text: str) -> str:
        """An id that is a plain word may well be used as one."""
        student = self.student
        names = student.name, student.email, student.id, student.lms_id
        for name in (name for name in names if len(name) > 3 and not name.isalpha()):
            text = re.sub(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", "[name]", text)
        return text


def marked_cells(part: PartMarks) -> list[CellMarks]:
    """Those that one mark stands for."""
    return [part.written] if part.written else part.checks


def is_prose(part: PartMarks) -> bool:
    return part.question is not None and not (part.question.is_code or part.question.is_task)


def pieces_of(assignment: Assignment, student: StudentMarks) -> Iterator[Piece]:
    for name in dict.fromkeys(part.notebook for part in student.parts):
        path = assignment.autograded(student.id) / f"{name}.ipynb"
        if path.exists():
            yield from _pieces(student, name, open_notebook(path))


def _pieces(student: StudentMarks, name: str, notebook: Json) -> Iterator[Piece]:
    stored = notebook["metadata"].get("wordgrid", {})
    code = {cell_name(cell): cell["source"] for cell in notebook["cells"]}
    asides = stored.get("asides", {})
    answers = answers_in(notebook) | asides
    for part in (part for part in student.parts if part.notebook == name):
        is_untouched = all(cell.manual is None for cell in marked_cells(part))
        if part.question:
            answer = part.question.typed(answers.get(part.id, ""))
            doubts = [_ASIDE] if part.id in asides and is_untouched else []
        else:
            answer, doubts = code.get(part.id, ""), [*filter(None, map(doubt_of, part.checks))]
            if is_untouched:
                doubts += markers_flags(notebook, part.id)
        yield Piece(student, part, answer, tuple(doubts))


def needs_a_person(piece: Piece) -> bool:
    return piece.part.awaits_marking or bool(piece.doubts and marked_cells(piece.part))


def about(piece: Piece) -> str:
    """What a marker should know besides the answer."""
    written = piece.part.written
    if written and written.is_outdated:
        return f"An earlier version of this answer got {count(written.manual or 0, 'point')}."
    failed = [test.title for test in piece.part.checks if not test.passed and not written]
    lines = [*piece.doubts, *[f"Failed: {'; '.join(failed)}."] * bool(failed)]
    if not written:
        lines.insert(0, f"If you leave it blank, it keeps {count(piece.part.points, 'point')}.")
    return "\n".join(lines)
