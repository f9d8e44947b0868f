"""One student's marks, joined with what went wrong. The page and the class report both show it."""

from collections import defaultdict
from dataclasses import dataclass, field

from wordgrid.checking.causes import LEFTOVER_RAISE, NOT_ATTEMPTED, NOT_DEFINED
from wordgrid.checking.finding import MENDED, Finding

from ..course.assignment import Assignment
from ..gradebook.marks import CellMarks, PartMarks, StudentMarks
from ..marking.findings import ABSENT, cell_findings
from ..marking.marked import Listing, answers_in, students_flags
from ..notebooks.reading import open_notebook
from ..tables import tidy

# What tests find when the starter code is untouched.
_OF_A_BLANK = {NOT_ATTEMPTED.id, NOT_DEFINED, LEFTOVER_RAISE.id, *ABSENT}


@dataclass
class Card:
    """One cause, with every test cell that it cost."""

    finding: Finding
    tests: list[CellMarks] = field(default_factory=list)

    @property
    def cost(self) -> float:
        return tidy(sum(test.maximum - test.points for test in self.tests))


@dataclass(frozen=True)
class PartReview:
    marks: PartMarks
    cards: list[Card]
    listing: Listing | None = None
    answer: str = ""  # if a person marks it

    @property
    def card_with_strip(self) -> Card | None:
        """The strip is of the code as it was handed in, so of no fault that shows after a mend."""
        call = self.listing.strip.get("call") if self.listing else None
        cards = self.cards[:1] if self.listing and self.listing.mended else self.cards
        return next((card for card in cards if card.finding.call == call), None)

    @property
    def attempted(self) -> bool:
        causes = {card.finding.cause for card in self.cards}
        if self.marks.is_blank and (self.marks.written or causes & _OF_A_BLANK):
            return False
        return causes != {NOT_ATTEMPTED.id}


@dataclass(frozen=True)
class StudentReview:
    """`repairs` and `flags` are the grader's notes. The student gets only the `shown_flags`."""

    marks: StudentMarks
    parts: list[PartReview]
    repairs: list[str]
    flags: list[str]
    shown_flags: list[str]

    @property
    def passed_every_check(self) -> bool:
        """Whatever was added or taken off by hand."""
        checks = [test for part in self.marks.parts for test in part.checks]
        return bool(checks) and all(t.passed and (t.auto or 0) >= t.maximum for t in checks)


def review(assignment: Assignment, marks: StudentMarks) -> StudentReview:
    findings: dict[str, dict[str, Finding]] = defaultdict(dict)
    listings: dict[tuple[str, str], Listing] = {}
    answers: dict[str, dict[str, str]] = defaultdict(dict)
    notes: dict[str, list[str]] = {"repairs": [], "flags": [], "shown": []}
    for name in dict.fromkeys(f"{part.notebook}.ipynb" for part in marks.parts):
        path = assignment.autograded(marks.work_of or marks.id) / name
        if not path.exists():
            for kind in ("flags", "shown"):
                notes[kind].append(f"No marked copy of {name} was found.")
            continue
        notebook = open_notebook(path)
        findings[path.stem] = cell_findings(notebook, assignment.course.clearing)
        answers[path.stem] = answers_in(notebook)
        stored = notebook["metadata"].get("wordgrid", {}) | {"shown": students_flags(notebook)}
        listings |= {(path.stem, p): Listing(**x) for p, x in stored.get("listings", {}).items()}
        for kind, found in notes.items():
            for note in stored.get(kind, []):
                found.append(note if name in note else f"{name}: {note}")
    parts = [
        PartReview(
            part,
            _cards(part, findings[part.notebook]),
            listings.get((part.notebook, part.id)),
            part.question.typed(answers[part.notebook].get(part.id, "")) if part.question else "",
        )
        for part in marks.parts
    ]
    return StudentReview(marks, parts, notes["repairs"], notes["flags"], notes["shown"])


def _cards(part: PartMarks, findings: dict[str, Finding]) -> list[Card]:
    """A mend first, then the most basic. A cell with full marks given by hand has none."""
    cards: dict[str, Card] = {}
    failed = [test for test in part.tests if not test.passed and test.id in findings]
    for test in failed:
        finding = findings[test.id]
        cards.setdefault(finding.cause, Card(finding)).tests.append(test)
    return sorted(
        cards.values(), key=lambda card: (MENDED not in card.finding.cause, card.finding.rank)
    )
