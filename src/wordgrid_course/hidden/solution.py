"""Loads a master notebook's own solutions. They are the instructor's, so they run unconfined."""

import ast
import functools
from pathlib import Path
from types import CodeType
from typing import Any

from wordgrid.checking.printed import Printed
from wordgrid.checking.runner import LocalRunner
from wordgrid.checking.session import MASTER_NAME

from ..course.assignment import Assignment
from ..course.course import Course
from ..notebooks.masters import Master, read_master
from ..notebooks.needs import needed_statements
from ..notebooks.statements import read_code
from ..parts.key import NoAnswer


def solution_runner(namespace: dict[str, Any], function: str) -> LocalRunner:
    """The grader names the master. In a kernel, it is found from the notebook's folder."""
    paths = [Path(namespace[MASTER_NAME])] if MASTER_NAME in namespace else _masters_around()
    for path in paths:
        master = _master(path, path.stat().st_mtime_ns)
        if function in master.answers:
            return _loaded(master, namespace.get("get_ipython"))
    raise NoAnswer(
        f"No answer cell of the master notebook defines {function}. "
        "Check the name and the cell's type, and save the notebook."
    )


def _masters_around() -> list[Path]:
    course = Course.around(Path.cwd())
    return Assignment(course, Path.cwd().name).master_notebooks() if course else []


@functools.lru_cache(maxsize=8)
def _master(path: Path, saved_at: int) -> Master:
    return read_master(path)


def _loaded(master: Master, get_ipython: object) -> LocalRunner:
    """Anew for each comparison, so that nothing it keeps depends on an earlier student."""
    scope = {"__name__": "__main__", "get_ipython": get_ipython}
    with Printed():
        for code in _compiled(master):
            exec(code, scope)
    return LocalRunner(scope)


@functools.lru_cache(maxsize=8)
def _compiled(master: Master) -> list[CodeType]:
    cells = (cell for cell in master.cells if cell.kind == "code" and cell.role != "test")
    statements = [statement for cell in cells for statement in read_code(cell.source).statements]
    needed = needed_statements(statements, master.answers)
    modules = (ast.Module([each.node], []) for each in statements if each in needed)
    return [compile(module, "<master>", "exec") for module in modules]
