"""Takes from a marked notebook only what a student may see: never source, tracebacks or prints."""

from wordgrid.checking.causes import NOT_ATTEMPTED
from wordgrid.checking.finding import FINDING_MIME, Finding
from wordgrid.checking.wording import shorten

from ..notebooks.reading import Json, cell_name, role

# After every card that the kit's own checks can name.
_LAST = 1000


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
            return _from_error(cell_name(cell), output["ename"], shorten(output["evalue"]))
    return None


def _from_error(cell_id: str, exception: str, message: str) -> Finding:
    """For a test that the instructor added, such as a plain `assert`."""
    part, _, concept = cell_id.partition("_")
    if exception == "NotMarked":  # the grader found no notebook to mark, and its flag says why
        return Finding(part, concept, NOT_ATTEMPTED.id, "not marked", message)
    if exception == "AssertionError":
        hint = message or f"It is in the check {cell_id}. Try inputs of your own for that idea."
    else:
        hint = f"The test stopped with {exception}" + (f": {message}" if message else ".")
    return Finding(part, concept, hint, "an extra test failed", hint, _LAST)
