"""Marks a concept on the visible and hidden cases together."""

import functools
import inspect
import sys
from pathlib import Path

from wordgrid.checks.finding import Finding
from wordgrid.checks.model import Part
from wordgrid.checks.parts import PARTS
from wordgrid.checks.report import report_failure
from wordgrid.checks.session import Session, fairest, named_part
from wordgrid.checks.verdict import Verdict

from .. import reference
from ..settings import settings_above
from .cases import all_cases
from .shrinking import shrink

SEED_NAME = "__wordgrid_seed__"


def check(part: str, concept: str) -> None:
    """Says nothing if the concept is earned, and fails as a visible check does if not."""
    namespace = sys._getframe(1).f_globals
    chosen = named_part(part, concept)
    seed = namespace[SEED_NAME] if SEED_NAME in namespace else settings_above(Path.cwd()).seed
    if finding := hidden_finding(Session.of(namespace), chosen, concept, seed):
        report_failure(finding)


def hidden_finding(session: Session, part: Part, concept: str, seed: int) -> Finding | None:
    return hidden_verdict(session, part, seed).finding(concept)


def hidden_verdict(session: Session, part: Part, seed: int) -> Verdict:
    def run(helpers: str = "") -> Verdict:
        sitting, cases = session.sitting(part, helpers), all_cases(part.name, seed)
        return Verdict(sitting, session.written, cases, discreet=True, shrink=shrink)

    def best() -> Verdict:
        helpers = [hidden_verdict(session, PARTS[name], seed) for name in part.helpers]
        if not any(helper.failed or not helper.attempted for helper in helpers):
            return run()
        return fairest(helpers, run, lambda: run(_working(part.helpers)))

    return session.verdict(("hidden", part.name, seed), best)


@functools.cache
def _working(names: tuple[str, ...]) -> str:
    return "\n\n".join(inspect.getsource(getattr(reference, name)) for name in names)
