"""Cuts a failing input down to the smallest that still fails in the same way."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

from wordgrid.checks.bench import Call, WordFile
from wordgrid.checks.diagnosis import Diagnosis, size
from wordgrid.checks.local import ends_batch
from wordgrid.checks.model import Trial
from wordgrid.checks.verdict import Verdict

from .answers import answered

MAX_ROUNDS = 16
MAX_CANDIDATES = 16


def shrink(verdict: Verdict, diagnosis: Diagnosis) -> Trial:
    best = diagnosis.trial
    if verdict.sitting.overruns or ends_batch(best.outcome) or best.case.alone:
        return best
    if verdict.marks.habit:
        return best
    for _ in range(MAX_ROUNDS):
        calls = list({call.code(): call for call in _smaller(best.case.call)}.values())
        cases = [answered(verdict.part.name, best.case.concept, c) for c in calls[:MAX_CANDIDATES]]
        trials = verdict.sitting.run(cases) if cases else []
        alike = [t for t in trials if _fails_alike(verdict, t, best) and diagnosis.fits(t)]
        if alike:
            best = min(alike, key=size)
        if not alike or ends_batch(trials[-1].outcome):
            break
    return best


def _fails_alike(verdict: Verdict, trial: Trial, original: Trial) -> bool:
    """A smaller input must not wander off to another of the student's faults."""
    new_skills = trial.case.skills - original.case.skills
    if any(skill.name in new_skills for skill in verdict.marks.broken):
        return False
    if original.right:
        return trial.right
    if trial.right or verdict.part.blame(trial) != verdict.part.blame(original):
        return False
    # One square, or no expected match, can be too little to see what is wrong.
    return _manner(trial) == _manner(original) and bool(trial.expected) >= bool(original.expected)


def _manner(trial: Trial) -> tuple[str, bool]:
    problem = trial.outcome.problem
    return (problem.exception if problem else "", bool(trial.answer))


def _smaller(call: Call) -> Iterator[Call]:
    if isinstance(call.board, list):
        yield from (dataclasses.replace(call, board=rows) for rows in _smaller_grids(call.board))
    for place, value in enumerate(call.args):
        for smaller in _smaller_values(value, is_grid=place == 0):
            yield dataclasses.replace(
                call, args=(*call.args[:place], smaller, *call.args[place + 1 :])
            )


def _smaller_values(value: Any, is_grid: bool) -> Iterator[Any]:
    if isinstance(value, WordFile):
        lines = value.text.splitlines(keepends=True)
        yield from (WordFile("".join(rest)) for rest in _shorter(lines))
    elif isinstance(value, list):
        yield from _smaller_grids(value) if is_grid else _shorter(value)
    elif isinstance(value, str) and len(value) > 2:
        yield from (value[1:], value[:-1])


def _smaller_grids(rows: list[str]) -> Iterator[list[str]]:
    yield from _shorter(rows)
    for kept in _shorter(range(len(rows[0]))):
        yield ["".join(row[col] for col in kept) for row in rows]


def _shorter(items: Sequence[Any]) -> Iterator[list[Any]]:
    """Either half, and the items without one from either end or from the middle."""
    count = len(items)
    if count > 3:
        yield from (list(items[: count // 2]), list(items[count // 2 :]))
    for gone in sorted({0, 1, count // 2, count - 1}) if count > 1 else ():
        yield [*items[:gone], *items[gone + 1 :]]
