"""Marks the lines of a cell that the evidence points to, and none without evidence."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from ..checking.calls import Problem
from .code import LOOPS
from .search import Mend, Search, Stage
from .syntax import refusal

MOST_SUSPECTS = 3
_HELPS = "A small change here makes more calls come out right."
_NEEDED = "The code gets further with a small change here."


@dataclass(frozen=True)
class Suspect:
    line: int
    note: str


def suspects(cell: str, search: Search, paid: int | None = None) -> list[Suspect]:
    """The first `paid` mends have passed the whole part's tests, and their notes say what is wrong.

    Any other may have helped by chance, so its note says only what was seen. So does every note
    while the student can still hand in, when `paid` is None: more would be half of the fix.
    """

    def note(place: int, mend: Mend) -> str:
        kind = mend.edit.kind
        if paid is not None and (place < paid or kind.certain or not kind.is_slip):
            return mend.note
        return _HELPS if mend.right else _NEEDED

    found = [
        Suspect(line, note(place, mend))
        for lines in (slice(1), slice(1, None))
        for place, mend in enumerate(search.mends)
        for line in mend.lines[lines]
    ]
    if (error := refusal(cell)) and error.lineno and not search.mends:
        found.append(Suspect(error.lineno, f"Python could not read this line: {error.msg}."))
    if search.stages and not search.is_solved:
        last = search.stages[-1]
        signs = list(_signs(last))
        if not signs and len(lines := search.lines_of_failures) <= MOST_SUSPECTS:
            signs = [(line, "This line ran only in calls that went wrong.") for line in lines[:1]]
        found += [Suspect(last.draft.origin(line), seen) for line, seen in signs]
    first = {suspect.line: suspect for suspect in reversed(found)}
    lines = list(dict.fromkeys(suspect.line for suspect in found))[:MOST_SUSPECTS]
    return [first[line] for line in sorted(lines)]


def _signs(stage: Stage) -> Iterator[tuple[int, str]]:
    code = stage.code
    for problem in code.problems[:1]:
        yield from _stopped(stage, problem)
    ran = set() if code.problems else set(code.recording.lines)
    has_changed = any(outcome.changed for outcome in code.recording.outcomes)
    for node in (node for node in code.nodes if node.lineno in ran and code.function(node)):
        given = [each.arg for each in code.function(node).args.args]
        in_loop = any(code.around(node, LOOPS))
        match node:
            case ast.For(body=[first, *_]) | ast.While(body=[first, *_]) if first.lineno not in ran:
                yield node.lineno, "This loop never ran in the failing calls that were watched."
            case ast.Expr(value=call) if _gives_a_result(code.own_callee(call)):
                yield node.lineno, "This call gives back a result, and nothing uses it."
            case ast.Return(value=call) if in_loop and code.own_callee(call) is code.function(node):
                yield node.lineno, "This ends the loop at the first answer, whatever it is."
            case ast.Assign(targets=[ast.Name(id=name)]) if name in given and in_loop:
                yield node.lineno, f"From here on, {name} is no longer what the call passed in."
            case (
                ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name))])
                | ast.Call(
                    func=ast.Attribute(value=ast.Name(id=name), attr="pop" | "remove" | "sort")
                )
            ) if has_changed and name in given and not code.methods:
                yield node.lineno, f"This changes {name}, which belongs to the caller."


def _gives_a_result(function: ast.FunctionDef | None) -> bool:
    inside = ast.walk(function) if function else ()
    return any(isinstance(node, ast.Return) and node.value for node in inside)


def _stopped(stage: Stage, problem: Problem) -> Iterator[tuple[int, str]]:
    line = problem.line_number
    if problem.kind == "limit":
        loops = (node for node in stage.code.nodes if isinstance(node, ast.While))
        for loop in [n for n in loops if n.lineno <= line <= (n.end_lineno or 0)][-1:]:
            yield loop.lineno, "This loop was still going round when the call was stopped."
    elif line:
        yield line, f"A call stopped here with {problem.exception}."
