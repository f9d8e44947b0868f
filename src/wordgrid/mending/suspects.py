"""Marks the lines of a cell that the evidence points to, and none without evidence."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from ..checking.calls import Problem
from .code import LOOPS
from .search import Search, Stage
from .syntax import refusal

MOST_SUSPECTS = 3
_HELPS = "A small change here makes more calls come out right."
_NEEDED = "The code gets further with a small change here."


@dataclass(frozen=True)
class Suspect:
    line: int
    note: str


def suspects(cell: str, search: Search, explain: bool) -> list[Suspect]:
    """Only with `explain` does a note say what kind of change helped, which is half of the fix."""
    found = [
        Suspect(line, step.edit.kind.note if explain else _HELPS if step.right else _NEEDED)
        for lines in (slice(1), slice(1, None))
        for step in search.steps
        for line in step.lines[lines]
    ]
    if (error := refusal(cell)) and error.lineno and not search.steps:
        found.append(Suspect(error.lineno, f"Python could not read this line: {error.msg}."))
    if search.stages and not search.is_solved:
        last = search.stages[-1]
        found += [Suspect(last.draft.origin(line), note) for line, note in _signs(last)]
    first = {suspect.line: suspect for suspect in reversed(found)}
    lines = list(dict.fromkeys(suspect.line for suspect in found))[:MOST_SUSPECTS]
    return [first[line] for line in sorted(lines)]


def _signs(stage: Stage) -> Iterator[tuple[int, str]]:
    code = stage.code
    for problem in code.problems[:1]:
        yield from _stopped(stage, problem)
    if code.problems:
        return
    ran = set(code.recording.lines)
    for node in code.nodes:
        if node.lineno not in ran:
            continue
        if isinstance(node, LOOPS) and node.body[0].lineno not in ran:
            yield node.lineno, "This loop never ran, in any of the failing calls that were watched."
        callee = code.own_callee(node.value) if isinstance(node, ast.Expr) else None
        if callee and any(isinstance(each, ast.Return) and each.value for each in ast.walk(callee)):
            yield node.lineno, f"{callee.name} gives back a result, and this line drops it."


def _stopped(stage: Stage, problem: Problem) -> Iterator[tuple[int, str]]:
    line = problem.line_number
    if problem.kind == "limit":
        loops = (node for node in stage.code.nodes if isinstance(node, ast.While))
        for loop in [n for n in loops if n.lineno <= line <= (n.end_lineno or 0)][-1:]:
            yield loop.lineno, "This loop was still going round when the call was stopped."
    elif line:
        yield line, f"A call stopped here with {problem.exception}."
