"""Edits that change, move or remove a whole statement."""

import ast
from collections.abc import Iterator
from typing import Any

from ..checking.outline import DEFINITIONS
from .code import LOOPS, CellTree, Proposal, method_called, rule
from .edits import Change

_IN_PLACE = ("append", "extend", "add", "sort", "reverse", "insert", "remove")
_UNDONE = {"append": "pop()", "add": "discard({})"}
_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr)
_EXITS = (ast.Return, ast.Break, ast.Continue)


def _is_print(node: Any) -> bool:
    return getattr(getattr(getattr(node, "value", None), "func", None), "id", "") == "print"


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _indented(statement: Any, text: str) -> str:
    return f"{' ' * statement.col_offset}{text}\n"


@rule(
    ast.Raise,
    "starter line left in",
    "The starter's raise line is still here, and it stops the function.",
    certain=True,
)
def leftover_raise(node: ast.Raise, code: CellTree) -> Iterator[Proposal]:
    has_work = any(not _is_docstring(each) and each is not node for each in code.block(node))
    if "NotImplementedError" in code.text(node) and has_work:
        yield code.without(node)


@rule(
    ast.Expr,
    "a result that is thrown away",
    "Nothing keeps or uses what {old} gives.",
)
def dropped_result(node: ast.Expr, code: CellTree) -> Iterator[Proposal]:
    value: Any = node.value
    text = code.text(value)
    if isinstance(value, ast.Compare):
        yield from code.between(value.left, value.comparators[0], "==", "=")
    elif isinstance(value, ast.BinOp):
        yield f"{text.split()[0]} = {text}"
    elif hasattr(str, method_called(value)):
        yield f"{code.text(value.func.value)} = {text}"
    elif isinstance(value, ast.Call) and code.text(value.func) == "sorted" and value.args:
        yield f"{code.text(value.args[0])} = {text}"
    elif code.own_callee(value):
        yield from (f"if {text}: return True", f"return {text}")
    elif isinstance(value, ast.Name):
        yield from (f"{text}()", f"return {text}")


@rule(
    (ast.Assign, ast.Return),
    "a method that gives back None",
    "This method changes its list in place and gives back None, and this line keeps the None.",
    certain=True,
)
def kept_none(node: Any, code: CellTree) -> Iterator[Proposal]:
    if method_called(node.value) in _IN_PLACE and not code.own_callee(node.value):
        owner, call = code.text(node.value.func.value), code.text(node.value)
        is_same = isinstance(node, ast.Assign) and code.text(node.targets[0]) == owner
        yield call if is_same else f"{call}; {code.text(node).removesuffix(call)}{owner}"


@rule(
    (ast.Expr, ast.Return),
    "printing mixed up with returning",
    "Printing shows a value, and returning hands it to the caller. This line does one where the "
    "task asks for the other.",
)
def print_or_return(node: Any, code: CellTree) -> Iterator[Proposal]:
    if isinstance(node, ast.Return) and node.value and code.should_print and not _is_print(node):
        yield from (f"print({code.text(node.value)}{end})" for end in ("", ', end=""'))
    elif (
        _is_print(node)
        and code.function(node)
        and not code.should_print
        and len(node.value.args) == 1
    ):
        last: list[Any] = [each for each in ast.walk(code.function(node)) if _is_print(each)]
        if not any(code.around(node, LOOPS)):
            yield f"return {code.text(node.value.args[0])}"
            if node is last[0] and len(last) > 1 and all(each.value.args for each in last):
                yield [code.put(p, f"return {code.text(p.value.args[0])}") for p in last]


@rule(ast.stmt, "a missing return", "The function ends here without returning what it has built.")
def no_return(node: Any, code: CellTree) -> Iterator[Proposal]:
    function = code.parent[node]
    if isinstance(function, ast.FunctionDef) and node is function.body[-1]:
        built = [each for each in function.body if isinstance(each, ast.Assign)]
        for each in built if not isinstance(node, ast.Return) else ():
            yield code.after(node, _indented(node, f"return {code.text(each.targets[0])}"))


@rule(ast.AugAssign, "+= where append is meant", "+= adds what is inside a value, piece by piece.")
def spread_out(node: ast.AugAssign, code: CellTree) -> Iterator[Proposal]:
    if code.text(node.target) not in code.numbers:
        yield f"{code.text(node.target)}.append({code.text(node.value)})"


@rule(
    ast.Assign,
    "an earlier value is overwritten",
    "Each time this line runs, it replaces what the time before had left.",
)
def overwritten(node: ast.Assign, code: CellTree) -> Iterator[Proposal]:
    name, value = code.text(node.targets[0]), code.text(node.value)
    if any(code.around(node, LOOPS)) or code.own_callee(node.value):
        if code.own_callee(node.value) or isinstance(node.value, ast.Compare | ast.BoolOp):
            yield from (f"{name} = {name} {word} ({value})" for word in ("or", "and"))
        if code.source.count(f"{name} =") > 1:
            yield f"{name} += {value.removeprefix(f'{name} + ').removeprefix('+')}"


@rule(ast.stmt, "indented wrongly", "This line is in the wrong block: see how far it is indented.")
def reindented(node: Any, code: CellTree) -> Iterator[Proposal]:
    block = code.block(node)
    inner = node
    for outer in code.around(node, ast.stmt):
        if code.block(inner)[-1] is not inner or outer.end_lineno != node.end_lineno:
            break
        if len(block) > 1 and (isinstance(node, ast.FunctionDef) or code.function(outer)):
            yield code.shifted(node, outer.col_offset)
        inner = outer
    above = block[block.index(node) - 1] if node is not block[0] else None
    while inside := getattr(above, "orelse", None) or getattr(above, "body", None):
        is_reached = not isinstance(inside[-1], _EXITS)
        if is_reached and isinstance(above, ast.ClassDef) == isinstance(node, ast.FunctionDef):
            yield code.shifted(node, inside[0].col_offset)
        above = inside[-1]


@rule(
    ast.Assign,
    "started afresh in the wrong place",
    "This line gives a variable its starting value too seldom, or too often.",
)
def restarted(node: ast.Assign, code: CellTree) -> Iterator[Proposal]:
    if any(isinstance(each, ast.Name) for each in ast.walk(node.value)) and "[" not in code.text(
        node
    ):
        return
    name = code.text(node.targets[0])
    loops = list(code.around(node, LOOPS))
    for loop in loops:
        yield [code.without(node), code.before(loop, code.lines_at(node, loop.col_offset))]
    for owner in (each for each in code.nodes if isinstance(each, (*LOOPS, ast.FunctionDef))):
        is_elsewhere = isinstance(owner, ast.FunctionDef) and code.function(node) is not owner
        is_later = owner.lineno > node.lineno and code.function(owner) is code.function(node)
        shared = is_elsewhere and (name.startswith("self.") or not code.function(node))
        if (shared or is_later) and name in code.text(owner):
            first = next((each for each in owner.body if not _is_prelude(each)), owner.body[0])
            yield code.before(first, code.lines_at(node, first.col_offset))


def _is_prelude(node: ast.stmt) -> bool:
    return _is_docstring(node) or isinstance(node, ast.Global)


@rule(
    ast.While,
    "a loop that does not move on",
    "Nothing in this loop brings its test any closer to failing.",
)
def stuck(node: ast.While, code: CellTree) -> Iterator[Proposal]:
    if any(problem.kind == "limit" for problem in code.problems):
        names = dict.fromkeys(code.text(n) for n in ast.walk(node.test) if isinstance(n, ast.Name))
        for name in (name for name in names if name in code.numbers):
            yield code.after(node, _indented(node.body[0], f"{name} += 1"))


@rule(_SIMPLE, "indented wrongly", "This line has to run either way, and not only under else.")
def needless_else(node: Any, code: CellTree) -> Iterator[Proposal]:
    if getattr(test := code.parent[node], "orelse", None) == [node]:
        yield f"pass\n{_indented(test, code.text(node))[:-1]}"


@rule(ast.Assign, "a swap that loses a value", "This line overwrites a value that the next needs.")
def half_swap(node: ast.Assign, code: CellTree) -> Iterator[Proposal]:
    one, other = code.text(node.targets[0]), code.text(node.value)
    for after in code.block(node)[code.block(node).index(node) + 1 :][:1]:
        if code.text(after).split() == [other, "=", one]:
            yield [code.put(node, f"{one}, {other} = {other}, {one}"), code.without(after)]


@rule(ast.stmt, "lines in the wrong order", "This line has to come after the next step.")
def reordered(node: Any, code: CellTree) -> Iterator[Proposal]:
    block = code.block(node)
    if isinstance(node, DEFINITIONS) or _is_docstring(node) or not code.function(node):
        return
    place, own = block.index(node), code.lines_at(node, node.col_offset)
    for other in block[place + 1 : place + (3 if isinstance(node, _SIMPLE) else 2)]:
        if isinstance(other, _EXITS):  # the line would never run
            return
        yield [code.without(node), code.after(other, own)]


@rule(ast.If, "if mixed up with elif", "Two ifs can both run; of an if and its elif, only one.")
def other_keyword(node: ast.If, code: CellTree) -> Iterator[Proposal]:
    start, block = code.span(node)[0], code.block(node)
    if code.source.startswith("elif", start):
        yield Change(start, start + 2, "")
    elif isinstance(above := block[block.index(node) - 1], ast.If) and above.lineno < node.lineno:
        yield Change(start, start, "el")


@rule(
    ast.Return,
    "gives up too soon",
    "This line ends the function while there are still other things to try.",
    is_slip=False,
)
def gives_up(node: ast.Return, code: CellTree) -> Iterator[Proposal]:
    if node.value and code.own_callee(node.value):
        yield f"if {code.text(node.value)}: return True"


@rule(
    (*_SIMPLE, *_EXITS),
    "a line that does harm",
    "This line undoes or cuts short what the rest of the code gets right.",
    is_slip=False,
)
def removed(node: Any, code: CellTree) -> Iterator[Proposal]:
    if code.function(node) and not _is_docstring(node):
        yield from (
            "pass",
            *["continue"] * (isinstance(node, _EXITS) and any(code.around(node, LOOPS))),
        )


@rule(
    (ast.Assign, ast.Expr),
    "never undone",
    "What this line does stays done when the call goes on to fail.",
    is_slip=False,
)
def undone(node: Any, code: CellTree) -> Iterator[Proposal]:
    function, value = code.function(node), node.value
    if method_called(value) in _UNDONE and value.args:
        undo = _UNDONE[method_called(value)].format(code.text(value.args[0]))
        undo = f"{code.text(value.func.value)}.{undo}"
    elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript):
        undo = f"{code.text(node.targets[0])} = False"
    else:
        return
    later = code.block(node)[code.block(node).index(node) + 1 :]
    calls = [s for s in later if function and function in map(code.own_callee, ast.walk(s))]
    for last in calls[-1:]:
        yield code.after(last, _indented(last, undo))
