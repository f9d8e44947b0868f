"""The "Show me where" fold under a failed check in a student's own notebook."""

import ast
import os
import sys
from collections.abc import Sequence
from typing import Any

from ..checking.asserted import asserted_cases
from ..checking.exact import ExactPart
from ..checking.own_code import own_sources
from ..checking.part import Part
from ..checking.runner import LocalRunner
from ..checking.session import Session
from ..checking.source import StudentSource
from ..checking.visible import visible_verdict
from .search import UNFORESEEN, Search
from .suspects import suspects


def offer_pointer(session: Session, part: Part) -> None:
    """Only the visible cases are used, and only a line is given away."""
    cell = session.source.latest_cell(part.name)
    if not cell or os.environ.get("NBGRADER_EXECUTION") or "IPython" not in sys.modules:
        return
    verdict = visible_verdict(session, part)
    if not verdict.attempted or not verdict.failed:
        return
    _offer(cell, Search(session.runner, part, verdict.cases, verdict.trials))


def offer_pointer_for_asserts(
    namespace: dict[str, Any], name: str, tests: Sequence[ast.stmt]
) -> None:
    """The same for a function or class that has only plain tests."""
    source = StudentSource(own_sources(namespace), (), namespace.get("_ih", ()))
    cell, cases = source.latest_cell(name), list(asserted_cases(tests, [name]))
    if cell and cases and not source.is_stub(name):
        _offer(cell, Search(LocalRunner(namespace), ExactPart(name), cases, ()))


def _offer(cell: str, search: Search) -> None:
    try:
        search.run(cell)
    except UNFORESEEN:
        return
    if found := suspects(cell, search):
        from IPython.display import display

        from .listing import listing

        summary = '<summary style="cursor:pointer;font-weight:600">Show me where</summary>'
        display({"text/html": f"<details>{summary}{listing(cell, found)}</details>"}, raw=True)
