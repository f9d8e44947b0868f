"""The "Show me where" fold under a failed check in a student's own notebook."""

import os
import sys

from ..checking.part import Part
from ..checking.session import Session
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
    try:
        search = Search(session.runner, part, verdict.cases, verdict.trials).run(cell)
    except UNFORESEEN:
        return
    if found := suspects(cell, search):
        from IPython.display import display

        from .listing import listing

        summary = '<summary style="cursor:pointer;font-weight:600">Show me where</summary>'
        display({"text/html": f"<details>{summary}{listing(cell, found)}</details>"}, raw=True)
