"""The class as a whole, for notebooks/class_report.ipynb."""

import base64
import io
import statistics
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from IPython.display import HTML
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from wordgrid.checking.causes import NOT_ATTEMPTED
from wordgrid.checking.finding import Finding
from wordgrid.pictures import style

from .course.assignment import default_assignment
from .course.course import Course
from .errors import UserError
from .feedback.html import TEMPLATES
from .feedback.review import StudentReview, Titles, review
from .gradebook.marks import read_marks

__all__ = ["ClassReport"]

_BINS = 10


class ClassReport:
    """Reads the graded course in `folder`. Each method returns one section of the report."""

    def __init__(self, folder: str | Path = "..") -> None:
        self._assignment = default_assignment(Course(Path(folder).resolve()))
        if not self._assignment.source.is_dir():
            raise UserError(
                f"{self._assignment.root} is not a course folder. Name the one above source/."
            )
        try:
            self._everyone = read_marks(self._assignment)
        except UserError:
            self._everyone = []  # not built yet; each section says what to do
        self._reviews = [
            review(self._assignment, marks) for marks in self._everyone if marks.graded
        ]
        self._titles = Titles(self._assignment)

    def __repr__(self) -> str:
        return (
            f"<ClassReport of {len(self._reviews)} graded submissions in {self._assignment.root}>"
        )

    def marks(self) -> HTML:
        """The distribution of totals, after late penalties."""
        if not self._reviews:
            return self._section("marks")
        totals = [each.marks.total for each in self._reviews]
        maximum = self._reviews[0].marks.maximum or 1
        counts = Counter(min(int(_BINS * total / maximum), _BINS - 1) for total in totals)
        bins = [(maximum * i / _BINS, counts[i]) for i in range(_BINS)]
        return self._section(
            "marks",
            totals=totals,
            mean=statistics.mean(totals),
            median=statistics.median(totals),
            bins=bins,
            png=_histogram(bins, maximum),
        )

    def concepts(self) -> HTML:
        """For each test cell, the share that passed among those who attempted its part."""
        attempts: dict[str, list[Any]] = defaultdict(list)
        for each in self._reviews:
            for part in each.parts:
                attempts[part.marks.id] += [part.marks.tests] if part.attempted else []
        rates = {
            part: [
                (tests[0].id, sum(test.passed for test in tests) / len(tests))
                for tests in zip(*by_student, strict=True)
            ]
            for part, by_student in attempts.items()
        }
        return self._section("concepts", attempts=attempts, rates=rates)

    def misconceptions(self, count: int = 8) -> HTML:
        """The commonest causes of lost points, each with its shortest example and no names."""
        found: dict[tuple[str, str], list[Finding]] = defaultdict(list)
        for each in self._reviews:
            for part in each.parts:
                for card in part.cards:
                    if card.finding.cause != NOT_ATTEMPTED.id:
                        found[part.marks.id, card.finding.cause].append(card.finding)
        commonest = sorted(found.items(), key=lambda item: -len(item[1]))[:count]
        examples = [
            (part, len(findings), min(findings, key=lambda f: (not f.call, len(f.call))))
            for (part, _), findings in commonest
        ]
        return self._section("misconceptions", examples=examples)

    def needs_a_look(self) -> HTML:
        """Submissions whose marks may not tell the whole story."""
        reasons = {each.marks.id: _reasons(each) for each in self._reviews}
        for student in self._everyone:
            if student.submitted and not student.graded:
                reasons[student.id] = ["Handed in, but not graded yet."]
        students = [(s, reasons[s.id]) for s in self._everyone if reasons.get(s.id)]
        return self._section("needs_a_look", students=students)

    def _section(self, name: str, **values: Any) -> HTML:
        template = TEMPLATES.get_template("report.html")
        section = name if self._reviews else "empty"
        return HTML(template.render(section=section, titles=self._titles, **values))


def _reasons(each: StudentReview) -> list[str]:
    reasons = list(each.flags)
    zeros = [p.marks.id for p in each.parts if p.attempted and p.cards and not p.marks.points]
    if zeros:
        reasons.append(f"Attempted, but earned nothing: {', '.join(zeros)}.")
    if not reasons and not any(part.attempted for part in each.parts):
        reasons.append("Nothing is attempted. Was the wrong copy handed in?")
    return reasons


def _histogram(bins: list[tuple[float, int]], maximum: float) -> str:
    figure = Figure(figsize=(6.4, 2.8), facecolor=style.PAPER, layout="constrained")
    axes = figure.add_subplot(facecolor=style.PAPER, xlabel="Points", ylabel="Students")
    starts, counts = zip(*bins, strict=True)
    bars = axes.bar(starts, counts, maximum / _BINS, align="edge", color=style.BLUE, ec=style.PAPER)
    axes.bar_label(bars, [str(count or "") for count in counts])
    axes.set(xticks=[*starts, maximum], xlim=(0, maximum), ylim=(0, 1.15 * max(counts)))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.spines[["top", "right"]].set_visible(False)
    png = io.BytesIO()
    figure.savefig(png, dpi=200)
    return base64.b64encode(png.getvalue()).decode("ascii")
