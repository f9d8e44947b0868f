"""A part's result on a set of cases: which concepts fail, and the finding for each."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import cached_property

from .calls import Problem
from .causes import IGNORES_ARGUMENTS, NOT_ATTEMPTED, SHARES_RESULT, cause_of
from .charges import charge
from .contrast import difference, nearest
from .diagnosis import Diagnosis, diagnose
from .finding import Finding
from .part import DOCSTRING, RULES, TOGETHER, Case, Cause, Part, Rule, Trial
from .results import CaseResults
from .rules import broken_rules, docstring_fault, is_written, rules_fault
from .source import StudentSource
from .wording import shorten

MAX_MESSAGE = 160

Shrinker = Callable[["Verdict", Diagnosis], Trial]


@dataclasses.dataclass(frozen=True)
class Terms:
    """A concept counts only if none that it `needs` is missing. `docstring` is for the rules."""

    needs: tuple[str, ...] = ()
    docstring: bool = True


class Verdict:
    """With `discreet`, findings leave out printed text other than what is being judged."""

    def __init__(
        self,
        results: CaseResults,
        source: StudentSource,
        cases: Sequence[Case],
        discreet: bool,
        shrink: Shrinker | None = None,
    ) -> None:
        self.results, self.part, self.cases = results, results.part, cases
        self._source, self._discreet, self._shrink = source, discreet, shrink
        self._findings: dict[str, Finding] = {}
        # The trial behind each finding that has been given, by the text of its call.
        self.examples: dict[str, Trial] = {}
        self.attempted = not source.is_stub(self.part.name)
        self.trials = results.trials(cases) if self.attempted else []
        self.charges = charge(self.part, self.trials, hidden=cases[-1].hidden)
        self.failed = self.charges.failed
        if results.helpers and self.trials:
            _ = self._broken_rules  # now, since the grader starts a process to put the helpers back

    def finding(self, concept: str, terms: Terms = Terms()) -> Finding | None:
        if not self.attempted or _kind(self.trials[0]) == "missing":
            return self._plain(concept, self._absence())
        if concept in (RULES, DOCSTRING):
            return self._how_written(concept, terms.docstring)
        core = [c for c in self.part.core if not self.charges.is_only_slow(c)]
        behind = core if concept == TOGETHER else [concept]
        behind = [*(c for c in terms.needs if self.charges.is_missing(c)), *behind]
        failed = next((each for each in behind if each in self.failed), None)
        if failed is None:
            return None
        # Concepts that share a cause share its smallest example too.
        cause = self._diagnoses[failed].cause
        first = next(d for d in self._diagnoses.values() if d.cause.id == cause.id)
        if cause.id not in self._findings:
            self._findings[cause.id] = self._explained(first)
        return dataclasses.replace(self._findings[cause.id], concept=concept)

    def _absence(self) -> Cause:
        if error := self._source.syntax_error(self.part.name):
            return cause_of(Problem("missing", error), self.part)
        problem = self.trials[0].outcome.problem if self.trials else None
        return cause_of(problem, self.part) if problem else NOT_ATTEMPTED

    @cached_property
    def _diagnoses(self) -> dict[str, Diagnosis]:
        found = diagnose(self.part, self.charges)
        if self.charges.wrong and self._source.reads_any(self.part.name, self.part.examples):
            return {c: dataclasses.replace(d, cause=IGNORES_ARGUMENTS) for c, d in found.items()}
        return found

    @cached_property
    def _broken_rules(self) -> Sequence[Rule]:
        usable = [t for t in self.trials if not t.case.hidden and _kind(t) != "limit"]
        return broken_rules(self.results, usable)

    def _how_written(self, concept: str, with_docstring: bool) -> Finding | None:
        part, source = self.part, self._source
        broken = self._broken_rules if concept == RULES else []
        if not with_docstring:
            broken = [
                r
                for r in broken
                if not (self._is_cut_short(r) and is_written(r, source, part.name))
            ]
        if broken and self._is_cut_short(broken[0]):
            finding = self.finding(next(iter(self._diagnoses)))
            return finding and dataclasses.replace(finding, concept=RULES)
        cause = rules_fault(broken, docstring_fault(source, part.name) if with_docstring else None)
        return self._plain(concept, cause, rank=len(part.concepts)) if cause else None

    def _is_cut_short(self, rule: Rule) -> bool:
        """Whether another fault keeps the code from getting to where it would keep the rule."""
        if not self.charges.wrong:
            return False
        if not self.results.was_traced:
            return True
        if rule.call and self._source.has_call(*rule.call):
            return True
        return not any(t.expected and not t.outcome.problem for t in self.trials)

    def _plain(self, concept: str, cause: Cause, rank: int = 0) -> Finding:
        return Finding(self.part.name, concept, cause.id, cause.label, cause.hint, rank)

    def _explained(self, diagnosis: Diagnosis) -> Finding:
        part, cause = self.part, diagnosis.cause
        rank = part.concepts.index(diagnosis.concept)
        problem = diagnosis.trial.outcome.problem
        if problem and problem.kind == "unattempted" and self._source.is_stub(problem.function):
            cause = dataclasses.replace(NOT_ATTEMPTED, hint=problem.message)
            return self._plain(diagnosis.concept, cause, rank)
        trial = self._shrink(self, diagnosis) if self._shrink else diagnosis.trial
        finding = self._plain(diagnosis.concept, cause, rank)
        finding = with_example(finding, part, part.judge(trial), self._discreet)
        self.examples[finding.call] = trial
        if works := nearest(trial, self.results.flawless):
            result = "" if part.prints else part.actual_text(works, self._discreet)
            gives = f"  →  {result}" if result and "\n" not in result else ""
            finding = dataclasses.replace(finding, works=part.call_text(works.case.call) + gives)
        return finding


def with_example(finding: Finding, part: Part, trial: Trial, discreet: bool) -> Finding:
    problem, call = trial.outcome.problem, trial.case.call
    actual = stopped_text(problem) if problem else part.actual_text(trial, discreet)
    if trial.outcome.changed and finding.cause.startswith("changes-"):
        changed = f"the {call.on.fixed}" if call.on else "a list that it was given"
        actual += f"\n(and it changed {changed})"
    if finding.hint == SHARES_RESULT.hint:
        actual += "\n(the very list that an earlier call returned)"
    return dataclasses.replace(
        finding,
        call=part.call_text(call),
        expected=part.expected_text(trial),
        actual=actual,
        where=where_text(problem) if problem else "",
        values=problem.values if problem else "",
        difference="" if problem else difference(part.compared(trial)),
        picture=None if problem else part.picture(trial),
    )


def _kind(trial: Trial) -> str:
    return trial.outcome.problem.kind if trial.outcome.problem else ""


def stopped_text(problem: Problem) -> str:
    if problem.kind == "limit":
        return problem.message
    if problem.kind == "unattempted" or not problem.message:
        return shorten(problem.exception, MAX_MESSAGE)
    return shorten(f"{problem.exception}: {' '.join(problem.message.split())}", MAX_MESSAGE)


def where_text(problem: Problem) -> str:
    if not problem.line:
        return ""
    return f"{problem.function}, line {problem.line_number} of its cell: {problem.line}"
