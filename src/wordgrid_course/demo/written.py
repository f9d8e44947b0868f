"""A second, small assignment for the demo: one question, with model-written answers."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from ..course.assignment import Assignment
from ..course.course import Course
from ..files import write_atomically
from .submissions import submit

_QUESTION = """\
## Why undo a choice? (5 points)

`findPath` takes a square off `pathSoFar` when none of its neighbours leads to the word.
In a sentence or two, say what would go wrong if it left the square there."""
_MODEL = "The dead end would stay in the path, and its square could not be used by another route."
_ANSWERS = {
    "all-right": "The square would still count as used, so a route that needs it would be missed.",
    "never-pops": "Nothing, it would only use more memory.",
    "sample-01": "The path would be wrong.",
    "sample-02": "The path would be wrong.",
    "blank": "",
}


def add_written_assignment(course: Course) -> Assignment:
    assignment = Assignment(course, "reflection")
    common = {"schema_version": 3, "task": False}
    given = common | {"grade_id": "setup", "grade": False, "solution": False, "locked": True}
    answer = common | {"grade_id": "why", "grade": True, "solution": True, "locked": False}
    cells = [
        new_code_cell("import wordgrid", id="setup", metadata={"nbgrader": given}),
        new_markdown_cell(_QUESTION, id="question"),
        new_markdown_cell(_MODEL, id="why", metadata={"nbgrader": answer | {"points": 5}}),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
    write_atomically(assignment.source / "reflection.ipynb", nbformat.writes(notebook))
    return assignment


def hand_in_answers(assignment: Assignment) -> None:
    for student, answer in _ANSWERS.items():
        submit(assignment, student, {"why": answer})
