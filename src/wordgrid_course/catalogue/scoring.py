"""Marks a solution in this process, as its test cells would. Only for code that you trust."""

import functools
from dataclasses import dataclass

from wordgrid.checks.bench import BENCH_NAME
from wordgrid.checks.causes import EXCEPTIONS
from wordgrid.checks.finding import Finding
from wordgrid.checks.guard import Guard
from wordgrid.checks.local import LocalBench, bench_from_cells
from wordgrid.checks.model import RULES
from wordgrid.checks.parts import PARTS
from wordgrid.checks.session import Session
from wordgrid.checks.verdict import Verdict
from wordgrid.checks.visible import visible_finding

from ..hidden.cases import all_cases
from ..hidden.checking import hidden_finding
from ..settings import DEFAULT_SEED
from .reading import Entry, entries

# Far less than a student gets, so that right solutions are shown to have a margin.
SECONDS_PER_CALL = 0.25
_SETUP = "from wordgrid import TEST_PUZZLE, TEST_WORDS"
GENERAL_CAUSES = {part.general.id for part in PARTS.values()} | {"exception", "stopped"}


@dataclass(frozen=True)
class Result:
    """The findings by concept: all that cost points, and those that the student can see."""

    findings: dict[str, Finding]
    visible: dict[str, Finding]

    @property
    def lost(self) -> set[str]:
        return set(self.findings)


def session_for(*cells: str) -> Session:
    namespace = bench_from_cells([_SETUP, *cells]).namespace
    namespace[BENCH_NAME] = LocalBench(namespace, functools.partial(Guard, SECONDS_PER_CALL))
    return Session(namespace)


def mark_part(session: Session, name: str, seed: int = DEFAULT_SEED) -> Result:
    part = PARTS[name]
    concepts = (*part.concepts, RULES)
    session.autograding = True
    marked = {
        concept: hidden_finding(session, part, concept, seed) or seen
        for concept in concepts
        for seen in [visible_finding(session, part, concept)]
    }
    session.autograding = False
    shown = {concept: visible_finding(session, part, concept) for concept in concepts}
    return Result(*({c: found for c, found in each.items() if found} for each in (marked, shown)))


def plain_solution(part: str) -> str:
    return next(entry.source for entry in entries() if entry.part == part)


def score(entry: Entry, seed: int = DEFAULT_SEED) -> Result:
    """The entry's result, in a notebook whose earlier parts are right."""
    helpers = map(plain_solution, PARTS[entry.part].helpers)
    return mark_part(session_for(*helpers, entry.source), entry.part, seed)


def loses_behaviour(entry: Entry, seed: int = DEFAULT_SEED) -> bool:
    """Quicker than `score`, as it explains nothing."""
    session = session_for(*map(plain_solution, PARTS[entry.part].helpers), entry.source)
    cases = all_cases(entry.part, seed)
    return bool(Verdict(session.sitting(PARTS[entry.part]), session.written, cases, True).failed)


def hint_quality(entry: Entry, findings: dict[str, Finding]) -> str:
    """Right if the first hint names a true cause, misleading if any names another, else general.

    Naming the exception that was raised claims no cause, so it cannot mislead.
    """
    ranked = sorted(findings.values(), key=lambda finding: finding.rank)
    # What the rules report was seen directly, and a wrong solution may well break them too.
    causes = [f.cause for f in ranked if f.concept != RULES or entry.breaks_only_rules]
    if any(cause not in (*entry.causes, *GENERAL_CAUSES, *EXCEPTIONS) for cause in causes):
        return "misleading"
    if not causes:
        return "none"
    return "right" if causes[0] in entry.causes and causes[0] not in GENERAL_CAUSES else "general"


def marking_error(entry: Entry, result: Result) -> str:
    """What is wrong with the marks that the entry got, if anything."""
    lost = ", ".join(result.findings) or "nothing"
    if entry.right:
        return f"is right, but loses {lost}" if result.lost else ""
    if entry.costs is not None:
        wanted = ", ".join(sorted(entry.costs))
        return f"should lose {wanted}, but loses {lost}" if result.lost != entry.costs else ""
    return "" if result.lost - {RULES} else "is wrong, but loses no behaviour point"
