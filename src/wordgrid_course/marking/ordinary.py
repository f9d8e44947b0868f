"""Marks an ordinary nbgrader assignment with nbgrader's own autograder, in its own kernel."""

import copy
import glob
import warnings
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import NoSuchKernel
from nbconvert.exporters import NotebookExporter
from nbgrader.converters import Autograde, NbGraderException
from nbgrader.utils import compute_checksum, determine_grade, is_grade, is_solution, rmtree

from wordgrid.checking.wording import first_few, shorten

from ..course.assignment import Assignment
from ..course.nbgrader_log import CauseLog
from ..errors import UserError
from ..notebooks.masters import Master
from ..notebooks.reading import Unreadable, cell_name, read_notebook, role
from ..submissions.rebuild import Rebuilt, rebuild
from .marked import MarkedNotebook, stored_answers, unmarked_notebook


def mark_with_nbgrader(assignment: Assignment, student: str) -> list[MarkedNotebook]:
    """Notebook by notebook, so that one which nbgrader gives up on costs only its own points."""
    if (folder := assignment.autograded(student)).exists():
        rmtree(str(folder))
    return [_mark(assignment, student, master) for master in assignment.masters()]


def _mark(assignment: Assignment, student: str, master: Master) -> MarkedNotebook:
    name = f"{master.name}.ipynb"
    if not (assignment.submitted(student) / name).exists():
        flags = [f"{name} was not handed in, and scores 0."] if master.max_points else []
        return unmarked_notebook(master, flags)
    log = CauseLog()
    try:
        with warnings.catch_warnings(action="ignore"):  # nbgrader's, about its own use of SQL
            _autograder(assignment, student, master, log).start()
        notebook = nbformat.read(assignment.autograded(student) / name, 4)
        found = {cell_name(c): determine_grade(c)[0] for c in notebook.cells if is_grade(c)}
    except (NbGraderException, OSError, ValueError) as error:
        if isinstance(log.cause, NoSuchKernel):
            raise UserError(
                f"The master {name} asks for a kernel that is not installed ({log.cause}). "
                "Choose another in JupyterLab, save, and build again."
            ) from None
        # A fault of the machine may be gone by the next run.
        is_final = not isinstance(log.cause or error, OSError | RuntimeError)
        reason = shorten(log.reason_for(error), 200)
        flag = f"{name} scores 0, because nbgrader failed on it: {reason}"
        return unmarked_notebook(master, [flag], is_final)
    tasks = {cell.label for cell in master.cells if cell.role == "task"}
    # nbgrader takes an answer that is not in its own cell for none.
    rebuilt = _rebuilt(assignment.submitted(student) / name, master)
    astray = [c for c, text in rebuilt.answers.items() if text and found.get(c, 0) is not None]
    found |= dict.fromkeys(astray)
    lost = [cell for cell in master.max_points if cell not in found.keys() | tasks]
    flags = [f"{name} lacks the graded cells {first_few(lost)}, which score 0."] if lost else []
    flags += rebuilt.flags
    notebook.metadata["wordgrid"] = {"repairs": [], "flags": flags, **stored_answers(rebuilt)}
    unanswered = [
        cell_name(cell)
        for cell in notebook.cells
        if is_solution(cell) and role(cell).get("checksum") == compute_checksum(cell)
        if cell_name(cell) not in astray
    ]
    points = dict.fromkeys(master.max_points) | dict.fromkeys(lost, 0.0) | found
    text = nbformat.writes(notebook)
    return MarkedNotebook(
        master.name, text, points, master.max_points, [], flags, unanswered, True, rebuilt.answers
    )


def _rebuilt(path: Path, master: Master) -> Rebuilt:
    """Only to find the answers that a person marks."""
    try:
        return rebuild(master, read_notebook(path.read_bytes())) if master.questions else Rebuilt()
    except Unreadable:
        return Rebuilt()


def _autograder(assignment: Assignment, student: str, master: Master, log: CauseLog) -> Autograde:
    config = copy.deepcopy(assignment.course.config)
    config.Autograde.exporter_class = NotebookExporter
    # Marks, hand-in times and penalties are saved as they are for every other assignment.
    config.SaveAutoGrades.enabled = config.AssignLatePenalties.enabled = False
    if master.metadata.get("kernelspec", {}).get("name") == "python3":
        config.Execute.setdefault("extra_arguments", ["--log-level=ERROR"])  # or each start warns
    directory: Any = assignment.course.course_directory(assignment.name)
    directory.student_id, directory.notebook_id = glob.escape(student), glob.escape(master.name)
    directory.get_existing_timestamp = lambda folder: None
    return Autograde(coursedir=directory, config=config, log=log, force=True)
