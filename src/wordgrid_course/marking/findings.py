"""Takes from a marked notebook only what a student may see: no hidden test, and no print."""

import re

from wordgrid.checking.causes import NOT_ATTEMPTED
from wordgrid.checking.finding import FINDING_MIME, LAST_RANK, Finding
from wordgrid.checking.wording import shorten

from ..notebooks.masters import hidden_lines
from ..notebooks.reading import Json, cell_name, role

_MEANINGS = {
    "NotImplementedError": "The test reached the line raise NotImplementedError().",
    "KeyboardInterrupt": "The test was stopped at its time limit. Does every loop come to an end?",
}
# The causes of an error in nbgrader's own kernel that may mean that there is no answer.
ABSENT = ("NotImplementedError", "NameError")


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
    trace = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(error.get("traceback", ())))
    found = re.findall(r"(?m)^(?:Cell In ?\[\d+\], line (\d+)|\s*File )", trace)
    # IPython counts from the first line that is not blank.
    source = re.sub(r"\A\s*\n", "", cell["source"])
    number, hidden = int(found[0] or 0) if found else 0, hidden_lines(source)
    is_visible = not hidden or (number > 0 and number not in hidden and source[:2] != "%%")
    # On a hidden line, any message but the instructor's own may quote the inputs or the answer.
    if found and not is_visible and (exception != "AssertionError" or len(found) > 1):
        message = ""
    if exception == "AssertionError":
        hint = message or f'It is in the cell "{cell_name(cell)}". Try inputs of your own.'
    else:
        hint = _MEANINGS.get(exception) or f"The test stopped with {exception}"
        hint += "" if exception in _MEANINGS else f": {message}" if message else "."
    line = dict(enumerate(source.split("\n"), 1)).get(number, "") if is_visible else ""
    cause = exception if exception in ABSENT else hint
    return Finding(
        part, concept, cause, "a test failed", hint, LAST_RANK, where=shorten(line.strip())
    )
