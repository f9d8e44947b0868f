"""Replays each faulty part's first failing call in a worker, for the strip on its feedback page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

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
    calls = (finding["call"] for finding in run.findings(part))
    failed = ((c, v) for c in calls for v in run.failing.values() if c in v.examples)
    text, verdict = next(failed, ("", None))
    if verdict is None:
        return {}
    trial = verdict.examples[text]
    watch = watch_for(verdict.part, trial)
    watch = replace(watch, most_steps=min(watch.most_steps, _MOST_STEPS))
    recording = run.runner.record(watch, helpers=verdict.results.helpers)
    story = story_of(verdict.part, watch.call, trial.case, recording)
    seen, again = (
        (each.value, each.problem.kind if each.problem else each.printed)
        for each in (trial.outcome, recording.outcome)
    )
    # Code that keeps something between calls may do otherwise in a fresh worker.
    steps = decisive_steps(story) if seen == again else []
    return {"call": text, "steps": steps} if steps else {}
