"""Marks a concept on the visible and hidden cases together."""

import functools
import sys
from pathlib import Path
from typing import Any

from wordgrid.checking.finding import Finding
from wordgrid.checking.part import Part
from wordgrid.checking.report import report_failure
from wordgrid.checking.session import SEED_NAME, Session, fairest, named_part, require_docstrings
from wordgrid.checking.verdict import Verdict
from wordgrid.parts import PARTS

from ..course.settings import settings_above
from ..parts import all_cases, answer_key, reference_source
from .shrinking import shrink


def check(part: str, concept: str, *, docstring: bool = True) -> None:
    """Says nothing if the concept is earned, and fails as a visible check does if not."""
    namespace = sys._getframe(1).f_globals
    chosen = named_part(PARTS, part, concept)
    if not docstring:  # or else as the visible check has set it
        require_docstrings(namespace, part, False)
    if finding := hidden_finding(Session.of(namespace, PARTS), chosen, concept, seed_of(namespace)):
        report_failure(finding)


def seed_of(namespace: dict[str, Any]) -> int:
    seed: int = namespace[SEED_NAME] if SEED_NAME in namespace else settings_above(Path.cwd()).seed
    return seed


def hidden_finding(session: Session, part: Part, concept: str, seed: int) -> Finding | None:
    return hidden_verdict(session, part, seed).finding(concept)


def hidden_verdict(session: Session, part: Part, seed: int) -> Verdict:
    def run(helpers: str = "") -> Verdict:
        results, cases = session.results(part, helpers), all_cases(part.name, seed)
        shrinker = functools.partial(shrink, answer_key(part.name))
        return Verdict(results, session.source, cases, discreet=True, shrink=shrinker)

    def best() -> Verdict:
        helpers = [hidden_verdict(session, PARTS[name], seed) for name in part.helpers]
        if not any(helper.failed or not helper.attempted for helper in helpers):
            return run()
        return fairest(helpers, run, lambda: run("\n".join(map(reference_source, part.helpers))))

    return session.verdict(("hidden", part.name, seed), best)
