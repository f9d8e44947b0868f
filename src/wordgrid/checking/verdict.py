"""A part's result on a set of cases: which concepts fail, and the finding for each."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import cached_property

from .calls import Problem
from .causes import IGNORES_ARGUMENTS, NOT_ATTEMPTED, SHARES_RESULT, cause_of
from .charges import charge
from .diagnosis import Diagnosis, diagnose
from .finding import Finding
from .part import RULES, Case, Cause, Part, Rule, Trial
from .results import CaseResults
from .rules import broken_rule, with_docstring_fault
from .source import StudentSource
from .wording import shorten

MAX_MESSAGE = 160

Shrinker = Callable[["Verdict", Diagnosis], Trial]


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
        self.results, self.part = results, results.part
        self._source, self._discreet, self._shrink = source, discreet, shrink
        self._findings: dict[str, Finding] = {}
        self.attempted = not source.is_stub(self.part.name)
        self.trials = results.trials(cases) if self.attempted else []
        self.charges = charge(self.part, self.trials, hidden=cases[-1].hidden)
        self.failed = self.charges.failed

    def finding(self, concept: str) -> Finding | None:
        if not self.attempted or _kind(self.trials[0]) == "missing":
            return self._plain(concept, self._absence())
        if concept == RULES:
            return self._rules
        if concept not in self.failed:
            return None
        # Concepts that share a cause share its smallest example too.
        cause = self._diagnoses[concept].cause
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
    def _rules(self) -> Finding | None:
        usable = [t for t in self.trials if not t.case.hidden and _kind(t) != "limit"]
        rule = broken_rule(self.results, usable)
        if self._is_cut_short(rule):
            finding = self.finding(next(iter(self._diagnoses)))
            return finding and dataclasses.replace(finding, concept=RULES)
        cause = with_docstring_fault(rule, self._source, self.part.name)
        return self._plain(RULES, cause, rank=len(self.part.concepts)) if cause else None

    def _is_cut_short(self, rule: Rule | None) -> bool:
        """Whether another fault keeps the code from getting to where it would keep the rule."""
        if rule is None or not self.charges.wrong:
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
        return with_example(finding, part, part.judge(trial), self._discreet)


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
