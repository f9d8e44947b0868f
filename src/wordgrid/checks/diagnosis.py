"""Names the cause of each failed concept, and no more exactly than the evidence allows."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .causes import KEEPS_RESULTS, cause_of
from .local import ends_batch
from .marks import Marks
from .model import Cause, Part, Trial, raised, varied


@dataclass(frozen=True)
class Diagnosis:
    """The cause, and the smallest trial that shows it. `fits` tells if another one does too."""

    concept: str
    cause: Cause
    trial: Trial
    fits: Callable[[Trial], object]


def diagnose(part: Part, marks: Marks) -> dict[str, Diagnosis]:
    """A concept that was never shown to work gets the diagnosis of the most basic that failed."""
    found = {}
    for concept in part.concepts:
        if concept in marks.wrong:
            found[concept] = _wrong_answers(part, marks, concept)
        elif concept in marks.slips and (not found or _says_something(marks, concept)):
            found[concept] = _slips(marks, concept)
    if not found and marks.failed:
        failed = next(concept for concept in part.concepts if concept in marks.failed)
        found[failed] = _diagnosis(failed, part.general, [t for t in marks.trials if not t.right])
    first = next(iter(found.values()), None)
    return {c: found.get(c, first) for c in part.concepts if c in marks.failed and first}


def size(trial: Trial) -> int:
    call = trial.case.call
    return len(call.code()) + (30 if isinstance(call.board, int) else 0)


def _diagnosis(
    concept: str,
    cause: Cause,
    trials: Sequence[Trial],
    fits: Callable[[Trial], object] = lambda trial: True,
) -> Diagnosis:
    # Only a case with earlier calls shows kept results when it is pasted into a new notebook.
    best = min(trials, key=lambda t: (bool(t.case.alone) != (cause is KEEPS_RESULTS), size(t)))
    return Diagnosis(concept, cause, best, fits)


def _says_something(marks: Marks, concept: str) -> bool:
    """A function that always returns None has a deeper fault than its way of saying "no match"."""
    answers = (trial for trial in marks.trials if trial.right)
    return varied(answers) or any(trial.expected for _, trial in marks.slips[concept])


def _slips(marks: Marks, concept: str) -> Diagnosis:
    slips = marks.slips[concept]
    if marks.habit and concept in marks.habit.concepts:
        cause = marks.habit.cause
    else:
        cause = Counter(cause for cause, _ in slips).most_common(1)[0][0]
    trials = [trial for each, trial in slips if each == cause]
    return _diagnosis(concept, cause, trials, lambda trial: trial.slips.get(concept) == cause)


def _wrong_answers(part: Part, marks: Marks, concept: str) -> Diagnosis:
    own = marks.wrong[concept]
    everywhere = [trial for trials in marks.wrong.values() for trial in trials]
    # An IndexError is often a symptom of something else; other exceptions speak for themselves.
    if crashed := [t for t in own if t.outcome.problem and not raised(t, "IndexError")]:
        return _problem(concept, [t for t in crashed if ends_batch(t.outcome)] or crashed)
    if _is_unsteady(marks):
        return _diagnosis(concept, KEEPS_RESULTS, own, lambda trial: False)
    for symptom in part.symptoms:
        if symptom.always and all(map(symptom.fits, marks.trials)):
            return _diagnosis(concept, symptom.cause, own, symptom.fits)
    return (
        _by_symptom(part, concept, own, everywhere)
        or _by_skill(marks, concept)
        or (_by_symptom(part, concept, own, own) if _mostly_works(marks) else None)
        or _by_symptom(part, concept, own, [t for t in everywhere if not t.outcome.problem])
        or _problem_or_general(part, concept, own)
    )


def _is_unsteady(marks: Marks) -> bool:
    """Whether the first call, which is made twice, gave two answers."""
    first = marks.trials[0]
    return not first.right and not first.outcome.problem and first.previous != first.outcome.value


def _mostly_works(marks: Marks) -> bool:
    """Among many wrong answers, a few will fit some symptom by chance."""
    return 2 * sum(trial.right for trial in marks.trials) >= len(marks.trials)


def _by_symptom(
    part: Part, concept: str, own: Sequence[Trial], evidence: Sequence[Trial]
) -> Diagnosis | None:
    for symptom in (each for each in part.symptoms if evidence and not each.always):
        if all(map(symptom.fits, evidence)) and (fitting := list(filter(symptom.fits, own))):
            return _diagnosis(concept, symptom.cause, fitting, symptom.fits)
    return None


def _by_skill(marks: Marks, concept: str) -> Diagnosis | None:
    # Several skills that fail at once are more likely one fault that none of them describes.
    if len({skill.cause.id for skill in marks.broken}) > 2:
        return None
    for skill in (skill for skill in marks.broken if skill.concept == concept):
        trials = [trial for trial in marks.wrong[concept] if skill.name in trial.case.skills]
        if len(trials) > 1 and all(map(skill.fits, trials)):
            names = [other.name for other in marks.broken if other.cause == skill.cause]
            hint = skill.cause.hint.replace("{}", _listed(names))
            return _diagnosis(
                concept,
                dataclasses.replace(skill.cause, hint=hint),
                trials,
                lambda t, s=skill: s.name in t.case.skills and s.fits(t),  # type: ignore[misc]
            )
    return None


def _listed(names: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _problem_or_general(part: Part, concept: str, own: Sequence[Trial]) -> Diagnosis:
    if crashed := [trial for trial in own if trial.outcome.problem]:
        return _problem(concept, crashed)
    return _diagnosis(concept, part.general, own)


def _problem(concept: str, trials: Sequence[Trial]) -> Diagnosis:
    trial = min(trials, key=size)
    problem = trial.outcome.problem
    assert problem is not None
    return Diagnosis(concept, cause_of(problem), trial, lambda t: raised(t, problem.exception))
