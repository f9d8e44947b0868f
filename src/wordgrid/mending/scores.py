"""Picks the cases on which versions of a cell are tried, and says whether an edit has helped."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, repeat
from statistics import fmean

from ..checking.calls import Outcome, Problem
from ..checking.part import Case, Part, Trial
from .edits import Edit
from .names import unknown_attribute, unknown_name

# An edit that gains less than this, or a long shot that closes less of the gap, may be chance.
_LEAST_GAIN, _LEAST_OF_THE_GAP = 0.15, 0.75
# One that only makes answers look more alike is kept if the next edit then helps.
_LEAST_SIGN = 0.02
NAMING = (unknown_name.kind, unknown_attribute.kind)


@dataclass(frozen=True)
class Score:
    """`right` is from 0 to 1. `near` also gives something for nearly right answers."""

    right: float
    near: float
    trials: Sequence[Trial]


def sample_of(part: Part, trials: Sequence[Trial]) -> list[Case]:
    """For each concept, the smallest cases that go well and badly, with and without a find."""
    counts: Counter[object] = Counter()
    kept: list[Trial] = []
    # The more concepts there are, the fewer cases of each.
    most = 16 if len(part.concepts) == 1 else 2 if part.core else 4
    for trial in sorted(trials, key=lambda t: (t.case.mixed, t.case.hidden, part.size(t))):
        kind = trial.case.concept, trial.is_flawless, bool(trial.expected)
        counts[kind] += 1
        is_needed = not trial.case.mixed or (not trial.right and all(t.right for t in kept))
        if is_needed and counts[kind] <= (most if trial.expected else most // 2):
            kept.append(trial)
    return [trial.case for trial in kept]


def screen_of(trials: Sequence[Trial]) -> list[Case]:
    """Two cases that an edit has to put right, and one that it must not spoil."""
    wrong = [trial for trial in trials if not trial.is_flawless]
    wrong = [trial for trial in wrong if trial.expected] or wrong
    working = [trial for trial in trials if trial.is_flawless and trial.expected]
    picked = (wrong[len(wrong) // 4], wrong[-1], *working[-1:])
    return list(dict.fromkeys(trial.case for trial in picked))


def score_of(part: Part, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> Score:
    """Finding nothing where there is nothing counts only as far as things are found too."""
    given = chain(outcomes, repeat(Outcome(problem=Problem("limit", ""))))
    trials = [part.judge(Trial(case, outcome)) for case, outcome in zip(cases, given, strict=False)]
    rights = [t.right * (0.8 if t.slips else 1) for t in trials]
    nears = [right or 0.5 * _likeness(part, t) for right, t in zip(rights, trials, strict=True)]

    def total(values: list[float]) -> float:
        pairs = list(zip(values, trials, strict=True))
        present, absent = ([v for v, t in pairs if bool(t.expected) == x] or [1] for x in (1, 0))
        return fmean(present) * (1 + fmean(absent)) / 2

    return Score(total(rights), total(nears), trials)


def _likeness(part: Part, trial: Trial) -> float:
    if trial.outcome.problem or not trial.expected:
        return 0
    given = trial.outcome.printed if part.prints else trial.outcome.value
    one, other = (set(pairwise(re.findall(r"\w", str(x)[:200]))) for x in (given, trial.expected))
    return len(one & other) / (len(one | other) or 1)


def spoils(before: Score, after: Score) -> bool:
    pairs = zip(before.trials, after.trials, strict=False)
    return any(
        old.right and old.expected and not new.right and has_ended(new) for old, new in pairs
    )


def has_ended(trial: Trial) -> bool:
    """The allowance of steps is too small for some cases, whatever the code."""
    return not trial.outcome.problem or trial.outcome.problem.kind != "limit"


def helps(before: Score, after: Score, edit: Edit) -> bool:
    gain, gap = after.right - before.right, 1 - before.right
    is_enough = gain >= (
        _LEAST_OF_THE_GAP * gap if edit.kind.long_shot else min(_LEAST_GAIN, gap / 3)
    )
    return not spoils(before, after) and gain > 0 and is_enough


def cures(before: Score, after: Score, edit: Edit) -> bool:
    """Whether a crash that can only be a slip is gone, and nothing else is the worse for it."""

    def crashes(score: Score) -> set[tuple[str, str]]:
        problems = (trial.outcome.problem for trial in score.trials)
        return {(p.exception, p.message) for p in problems if p and p.kind != "limit"}

    gone = {exception for exception, _ in crashes(before) - crashes(after)}
    is_direct = edit.kind.certain or (edit.kind in NAMING and bool(gone - {"TypeError"}))
    return is_direct and bool(gone) and after.near >= before.near


def worth_of(before: Score, after: Score, edit: Edit) -> float:
    """A slip is preferred to an edit that only points, if it helps about as much."""
    gain = after.near - before.near
    if edit.kind.long_shot and not helps(before, after, edit):
        return 0
    if cures(before, after, edit):
        return 1 + gain
    if gain <= _LEAST_SIGN:
        return 0
    return (helps(before, after, edit) + gain) * (1 if edit.kind.is_slip else 0.95)
