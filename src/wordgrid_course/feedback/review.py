"""One student's marks, joined with what went wrong. The page and the class report both show it."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from wordgrid.checking.causes import NOT_ATTEMPTED
from wordgrid.checking.finding import LAST_RANK, MENDED, Finding

from ..course.assignment import Assignment
from ..gradebook.marks import CellMarks, PartMarks, StudentMarks
from ..marking.findings import cell_findings
from ..marking.marked import Listing
from ..notebooks.reading import open_notebook
from ..tables import tidy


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

    @property
    def card_with_strip(self) -> Card | None:
        """The strip is of the code as it was handed in, so of no fault that shows after a mend."""
        call = self.listing.strip.get("call") if self.listing else None
        cards = self.cards[:1] if self.listing and self.listing.mended else self.cards
        return next((card for card in cards if card.finding.call == call), None)

    @property
    def attempted(self) -> bool:
        return [card.finding.cause for card in self.cards] != [NOT_ATTEMPTED.id]


@dataclass(frozen=True)
class StudentReview:
    """`repairs` and `flags` are the grader's notes on the files."""

    marks: StudentMarks
    parts: list[PartReview]
    repairs: list[str]
    flags: list[str]


def review(assignment: Assignment, marks: StudentMarks) -> StudentReview:
    findings: dict[str, dict[str, Finding]] = defaultdict(dict)
    listings: dict[tuple[str, str], Listing] = {}
    notes: dict[str, list[str]] = {"repairs": [], "flags": []}
    for name in dict.fromkeys(f"{part.notebook}.ipynb" for part in marks.parts):
        path = assignment.autograded(marks.id) / name
        if not path.exists():
            notes["flags"].append(f"No marked copy of {name} was found.")
            continue
        notebook = open_notebook(path)
        findings[path.stem] = _discreet(assignment, cell_findings(notebook))
        stored = notebook["metadata"].get("wordgrid", {})
        listings |= {(path.stem, p): Listing(**x) for p, x in stored.get("listings", {}).items()}
        for kind, found in notes.items():
            for note in stored.get(kind, []):
                found.append(note if name in note else f"{name}: {note}")
    parts = [
        PartReview(
            part, _cards(part, findings[part.notebook]), listings.get((part.notebook, part.id))
        )
        for part in marks.parts
    ]
    return StudentReview(marks, parts, notes["repairs"], notes["flags"])


def _discreet(assignment: Assignment, findings: dict[str, Finding]) -> dict[str, Finding]:
    """If the course marks hidden tests in words of its own, any line of a test may be hidden."""
    if "begin_test_delimeter" not in assignment.course.config.ClearHiddenTests:
        return findings
    return {
        cell: replace(found, call="", where="") if found.rank == LAST_RANK else found
        for cell, found in findings.items()
    }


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
