"""Takes from a marked notebook only what a student may see: no hidden test, and no print."""

import re
from collections.abc import Sequence

from wordgrid.checking.causes import NOT_ATTEMPTED
from wordgrid.checking.finding import FINDING_MIME, LAST_RANK, Finding
from wordgrid.checking.wording import shorten

from ..notebooks.masters import hidden_lines
from ..notebooks.reading import Json, cell_name, role


def cell_findings(notebook: Json) -> dict[str, Finding]:
    """The finding of each failed test cell, by the cell's id."""
    tests = (cell for cell in notebook["cells"] if role(cell).get("grade"))
    return {cell_name(cell): found for cell in tests if (found := _finding(cell))}


def _finding(cell: Json) -> Finding | None:
    outputs = cell.get("outputs", [])
    for output in reversed(outputs):
        if FINDING_MIME in output.get("data", {}):
            return Finding(**output["data"][FINDING_MIME])
    for output in outputs:
        if output["output_type"] == "error":
            return _from_error(cell, output)
    return None


def _from_error(cell: Json, error: Json) -> Finding:
    """Where nbgrader's own kernel ran the test, only the exception and its line are known."""
    part, _, concept = cell_name(cell).partition("_")
    exception, message = error["ename"], shorten(error["evalue"])
    if exception == "NotMarked":  # the grader found no notebook to mark, and its flag says why
        return Finding(part, concept, NOT_ATTEMPTED.id, "not marked", message)
    if exception == "AssertionError":
        hint = message or f"It is in the test {cell_name(cell)}. Try inputs of your own."
    elif exception == "NotImplementedError":
        hint = "The test reached raise NotImplementedError(), which your answer has to replace."
    else:
        hint = f"The test stopped with {exception}" + (f": {message}" if message else ".")
    where = _visible_line(cell["source"], error.get("traceback", ()))
    return Finding(part, concept, hint, "a test failed", hint, LAST_RANK, where=where)


def _visible_line(source: str, traceback: Sequence[str]) -> str:
    """The test's own line that failed, if the student has it."""
    text = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(traceback))
    found = re.search(r"(?m)^Cell In ?\[\d+\], line (\d+)", text)
    # IPython counts from the first line that is not blank.
    source = re.sub(r"\A\s*\n", "", source)
    lines = dict(enumerate(source.split("\n"), 1))
    if not found or int(found[1]) in hidden_lines(source) or source.startswith("%%"):
        return ""
    return shorten(lines.get(int(found[1]), "").strip())
