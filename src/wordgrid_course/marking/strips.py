"""Replays each faulty part's first failing call in a worker, for the strip on its feedback page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from wordgrid.checking.calls import Outcome
from wordgrid.checking.exact import ExactPart
from wordgrid.checking.part import Case, Part, Trial
from wordgrid.mending.search import UNFORESEEN
from wordgrid.replay.story import story_of, watch_for
from wordgrid.replay.strip import decisive_steps

from ..notebooks.masters import MasterPart
from .best import Run

# A longer call is no example to learn from.
_MOST_STEPS = 1_500


def strips_of(parts: Sequence[MasterPart], faulty: Mapping[str, Run]) -> dict[str, dict[str, Any]]:
    """By part: the call as its finding writes it, and its decisive steps."""
    strips = {}
    try:
        for part in parts:
            try:
                strips[part.id] = _strip(part, faulty[part.id])
            except UNFORESEEN:  # a recording that makes no sense costs only its strip
                strips[part.id] = {}
    finally:
        for run in faulty.values():
            run.runner.close()
    return strips


def _strip(part: MasterPart, run: Run) -> dict[str, Any]:
    for text in (finding["call"] for finding in run.findings(part, best_first=True)):
        for verdict in (each for each in run.failing.values() if text in each.examples):
            return _replayed(
                run, text, verdict.part, verdict.examples[text], verdict.results.helpers
            )
        example = run.plain.examples.get(text)
        if example and example.tested and example.tested.is_one_call and len(example.values) == 2:
            expected, actual = example.values
            trial = Trial(Case("", example.tested, expected), Outcome(actual))
            return _replayed(run, text, ExactPart(example.tested.name), trial, "")
    return {}


def _replayed(run: Run, text: str, part: Part, trial: Trial, helpers: str) -> dict[str, Any]:
    if isinstance(part, ExactPart) and part.judged == "arguments":
        return {}  # a replay judges what is returned or printed
    watch = watch_for(part, trial)
    watch = replace(watch, most_steps=min(watch.most_steps, _MOST_STEPS))
    recording = run.runner.record(watch, helpers=helpers)
    story = story_of(part, watch.call, trial.case, recording)
    seen, again = (
        (each.value, each.problem.kind if each.problem else each.printed)
        for each in (trial.outcome, recording.outcome)
    )
    # Code that keeps something between calls may do otherwise in a fresh worker.
    steps = decisive_steps(story) if seen == again else []
    return {"call": text, "steps": steps} if steps else {}
