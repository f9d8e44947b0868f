"""A part's result on a set of cases: which concepts fail, and the finding for each."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import cached_property

from ..examples import TEST_PUZZLE, TEST_WORDS
from .bench import Call, Problem, literal
from .causes import IGNORES_ARGUMENTS, NOT_ATTEMPTED, SHARES_RESULT, cause_of
from .diagnosis import Diagnosis, diagnose
from .finding import Finding
from .marks import mark
from .model import RULES, Case, Cause, Trial, shorten
from .rules import Rule, broken_rule, docstring_fault
from .sitting import Sitting
from .written import Written

MAX_MESSAGE = 160

Shrinker = Callable[["Verdict", Diagnosis], Trial]


class Verdict:
    """With `discreet`, findings leave out printed text other than what is being judged."""

    def __init__(
        self,
        sitting: Sitting,
        written: Written,
        cases: Sequence[Case],
        discreet: bool,
        shrink: Shrinker | None = None,
    ) -> None:
        self.sitting, self.part = sitting, sitting.part
        self._written, self._discreet, self._shrink = written, discreet, shrink
        self._findings: dict[str, Finding] = {}
        self.attempted = not written.is_stub(self.part.name)
        self.trials = sitting.trials(cases) if self.attempted else []
        self.marks = mark(self.part, self.trials, hidden=cases[-1].hidden)
        self.failed = self.marks.failed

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
        if error := self._written.syntax_error(self.part.name):
            return cause_of(Problem("missing", error))
        problem = self.trials[0].outcome.problem if self.trials else None
        return cause_of(problem) if problem else NOT_ATTEMPTED

    @cached_property
    def _diagnoses(self) -> dict[str, Diagnosis]:
        found = diagnose(self.part, self.marks)
        if self.marks.wrong and self._written.uses_an_example(self.part.name):
            return {c: dataclasses.replace(d, cause=IGNORES_ARGUMENTS) for c, d in found.items()}
        return found

    @cached_property
    def _rules(self) -> Finding | None:
        usable = [t for t in self.trials if not t.case.hidden and _kind(t) != "limit"]
        rule = broken_rule(self.sitting, usable)
        cause = docstring_fault(self._written, self.part.name)
        if self._is_cut_short(rule):
            finding = self.finding(next(iter(self._diagnoses)))
            return finding and dataclasses.replace(finding, concept=RULES)
        if rule and cause:
            cause = dataclasses.replace(rule.cause, hint=f"{rule.cause.hint} Also: {cause.hint}")
        cause = cause or (rule.cause if rule else None)
        return self._plain(RULES, cause, rank=len(self.part.concepts)) if cause else None

    def _is_cut_short(self, rule: Rule | None) -> bool:
        """Whether another fault keeps the code from getting to where it would keep the rule."""
        if rule is None or not self.marks.wrong:
            return False
        if rule.call and self._written.has_call(*rule.call):
            return True
        return not any(t.expected and not t.outcome.problem for t in self.trials)

    def _plain(self, concept: str, cause: Cause, rank: int = 0) -> Finding:
        return Finding(self.part.name, concept, cause.id, cause.label, cause.hint, rank)

    def _explained(self, diagnosis: Diagnosis) -> Finding:
        part, cause = self.part, diagnosis.cause
        rank = part.concepts.index(diagnosis.concept)
        problem = diagnosis.trial.outcome.problem
        if problem and problem.kind == "unattempted" and self._written.is_stub(problem.function):
            cause = dataclasses.replace(NOT_ATTEMPTED, hint=problem.message)
            return self._plain(diagnosis.concept, cause, rank)
        trial = self._shrink(self, diagnosis) if self._shrink else diagnosis.trial
        trial = part.judge(trial)
        problem = trial.outcome.problem
        actual = _stopped(problem) if problem else part.actual_text(trial, self._discreet)
        if trial.outcome.changed and cause.id.startswith("changes-"):
            changed = "a list that it was given" if trial.case.call.board is None else "the board"
            actual += f"\n(and it changed {changed})"
        if cause is SHARES_RESULT:
            actual += "\n(the very list that an earlier call returned)"
        return dataclasses.replace(
            self._plain(diagnosis.concept, cause, rank),
            call=call_text(trial.case.call),
            expected=part.expected_text(trial),
            actual=actual,
            where=_where(problem) if problem else "",
            picture=None if problem else part.picture(trial),
        )


def call_text(call: Call) -> str:
    text = call.code().replace(literal(TEST_PUZZLE), "TEST_PUZZLE")
    return text.replace(literal(TEST_WORDS), "TEST_WORDS")


def _kind(trial: Trial) -> str:
    return trial.outcome.problem.kind if trial.outcome.problem else ""


def _stopped(problem: Problem) -> str:
    if problem.kind == "limit":
        return problem.message
    if problem.kind == "unattempted" or not problem.message:
        return shorten(problem.exception, MAX_MESSAGE)
    return shorten(f"{problem.exception}: {' '.join(problem.message.split())}", MAX_MESSAGE)


def _where(problem: Problem) -> str:
    if not problem.line:
        return ""
    return f"{problem.function}, line {problem.line_number} of its cell: {problem.line}"
