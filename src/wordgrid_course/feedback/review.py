"""One student's marks, joined with what went wrong. The page and the class report both show it."""

from dataclasses import dataclass, field

from wordgrid.checks.causes import NOT_ATTEMPTED
from wordgrid.checks.finding import Finding

from ..course import Course
from ..marks import CellMarks, PartMarks, StudentMarks, tidy
from ..notebook_files import read_notebook
from ..rubric import read_rubric
from .findings import cell_findings


@dataclass
class Fault:
    """One cause, with every test cell that it cost."""

    finding: Finding
    tests: list[CellMarks] = field(default_factory=list)

    @property
    def cost(self) -> float:
        return tidy(sum(test.maximum - test.points for test in self.tests))


@dataclass(frozen=True)
class PartReview:
    marks: PartMarks
    faults: list[Fault]

    @property
    def attempted(self) -> bool:
        return [fault.finding.cause for fault in self.faults] != [NOT_ATTEMPTED.id]


@dataclass(frozen=True)
class Review:
    """`repairs` and `flags` are the grader's notes on the files."""

    marks: StudentMarks
    parts: list[PartReview]
    repairs: list[str]
    flags: list[str]


def review(course: Course, marks: StudentMarks) -> Review:
    findings: dict[str, Finding] = {}
    notes: dict[str, list[str]] = {"repairs": [], "flags": []}
    for name in dict.fromkeys(f"{part.notebook}.ipynb" for part in marks.parts):
        path = course.autograded(marks.id) / name
        if not path.exists():
            notes["flags"].append(f"No marked copy of {name} was found.")
            continue
        notebook = read_notebook(path)
        findings |= cell_findings(notebook)
        for kind, found in notes.items():
            for note in notebook["metadata"].get("wordgrid", {}).get(kind, []):
                found.append(note if name in note else f"{name}: {note}")
    parts = [PartReview(part, _faults(part, findings)) for part in marks.parts]
    return Review(marks, parts, notes["repairs"], notes["flags"])


def _faults(part: PartMarks, findings: dict[str, Finding]) -> list[Fault]:
    """The most basic first. A cell that the instructor gave full marks by hand has none."""
    faults: dict[str, Fault] = {}
    failed = [test for test in part.tests if not test.passed and test.id in findings]
    for test in failed:
        finding = findings[test.id]
        faults.setdefault(finding.cause, Fault(finding)).tests.append(test)
    return sorted(faults.values(), key=lambda fault: fault.finding.rank)


class Titles(dict[str, str]):
    """What the notebooks call each part and test cell; an id that they lack stands for itself."""

    def __init__(self, course: Course) -> None:
        parts = read_rubric(course)
        super().__init__({concept.id: concept.title for p in parts for concept in p.concepts})
        self.update({part.id: part.title for part in parts})

    def __missing__(self, key: str) -> str:
        return key
