"""Edits within an expression."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from .code import CellTree, Proposal, method_called, rule
from .edits import Change

_SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_SIGNS |= {ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"}
_NEARLY = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "is": "==", "is not": "!="}
_OPPOSITE = {"==": "!=", "!=": "==", "in": "not in", "not in": "in", "<": ">", ">": "<"}
_OPPOSITE |= {"<=": ">=", ">=": "<=", "is": "is not", "is not": "is"}
_ATOMS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call)
_ADDERS = ("append", "add", "remove")


def _function(node: Any) -> str:
    return getattr(getattr(node, "func", None), "id", "")


def _is_value(node: Any, code: CellTree) -> bool:
    is_called = getattr(code.parent[node], "func", None) is node
    return not is_called and not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)


@rule(
    ast.Call,
    "several arguments where one tuple is meant",
    "This method takes one item. Several values become one item in brackets of their own.",
    certain=True,
)
def loose_items(node: ast.Call, code: CellTree) -> Iterator[Proposal]:
    if method_called(node) in _ADDERS and len(node.args) > 1 and not code.own_callee(node):
        start, end = code.span(node.args[0])[0], code.span(node.args[-1])[1]
        yield Change(start, end, f"({code.source[start:end]})")


@rule(
    ast.BoolOp,
    "one side of an or is not a comparison",
    "Each side of an or is a test of its own. A value that stands alone counts as true unless it "
    "is empty or 0.",
)
def half_comparison(node: ast.BoolOp, code: CellTree) -> Iterator[Proposal]:
    for pair in pairwise(node.values):
        for test, alone in (pair, pair[::-1]):
            if isinstance(test, ast.Compare) and not isinstance(alone, ast.Compare | ast.BoolOp):
                sign, value = _SIGNS[type(test.ops[0])], code.text(alone)
                yield code.put(alone, f"{code.text(test.left)} {sign} {value}")
                yield code.put(alone, f"{value} {sign} {code.text(test.comparators[0])}")


@rule(
    (ast.For, ast.Call),
    "a number mixed up with what it counts",
    "A for loop goes over items or over a range, and range takes a number. This line has one where "
    "the other is meant.",
)
def loop_range(node: Any, code: CellTree) -> Iterator[Proposal]:
    if not any(problem.exception == "TypeError" for problem in code.problems):
        return
    if isinstance(node, ast.For) and _function(node.iter) != "range":
        over = code.text(node.iter)
        wrapped = (f"range({over})", f"range(len({over}))", f"enumerate({over})")
        yield from (code.put(node.iter, each) for each in wrapped)
    elif _function(node) == "range" and node.args:
        last = node.args[:2][-1]
        yield code.put(last, f"len({code.text(last)})")
        yield from [code.text(last.args[0])] if _function(last) == "len" and last.args else []


@rule(
    ast.Attribute,
    "a method that is not called",
    "Without () after it, {old} is only named, not called.",
)
def uncalled(node: ast.Attribute, code: CellTree) -> Iterator[Proposal]:
    if _is_value(node, code) and (hasattr(str, node.attr) or hasattr(list, node.attr)):
        yield f"{code.text(node)}()"


@rule(
    (ast.Call, ast.Subscript),
    "the wrong brackets",
    "Round brackets call a function, and square ones pick out one item.",
    crash="TypeError",
)
def other_brackets(node: Any, code: CellTree) -> Iterator[Proposal]:
    if isinstance(node, ast.Subscript):
        owner, index = code.text(node.value), node.slice
        yield f"{owner}({code.text(index)})"
        if isinstance(index, ast.Tuple):
            yield owner + "".join(f"[{code.text(each)}]" for each in index.elts)
    elif len(node.args) < 3:
        yield code.text(node.func) + "".join(f"[{code.text(each)}]" for each in node.args)


@rule(
    _ATOMS,
    "a value of the wrong type",
    "{old} has the wrong type here, and {new} the right one.",
    crash="TypeError",
    long_shot=True,
)
def converted(node: Any, code: CellTree) -> Iterator[Proposal]:
    if _is_value(node, code):
        wraps = ("str({})", "len({})", "tuple({})", "*{}", "[{}]", "{}[0]", '"".join({})')
        yield from (each.format(code.text(node)) for each in wraps)


@rule(
    (ast.Call, ast.List, ast.Tuple, ast.Return),
    "a value of the wrong shape",
    "This line has {old} where it needs {new}. A list, a tuple, a string and an iterator are "
    "different things, whatever is in them.",
)
def reshaped(node: Any, code: CellTree) -> Iterator[Proposal]:
    text = code.text(node)
    if isinstance(node, ast.List | ast.Tuple) and _is_value(node, code):
        items = [code.text(each) for each in node.elts]
        if len(items) in (2, 3):
            yield ("({})" if isinstance(node, ast.List) else "[{}]").format(", ".join(items))
            if isinstance(node.elts[-1], (*_ATOMS, ast.Tuple)) and items[-1] not in code.numbers:
                yield code.put(node.elts[-1], f"*{items[-1]}")
        if isinstance(code.parent[node], ast.AugAssign | ast.BinOp):
            yield f"[{text}]"
    elif _function(node) == "reversed" and node.args:
        yield f"{code.text(node.args[0])}[::-1]"
    elif method_called(node) == "reverse":
        yield f"{code.text(node.func.value)}[::-1]"
    elif _function(node) in ("list", "str") and node.args:
        yield from (code.text(node.args[0]), f'"".join({code.text(node.args[0])})')
    elif method_called(node) == "append" and node.args and isinstance(node.args[0], _ATOMS):
        yield code.put(node.args[0], f'"".join({code.text(node.args[0])})')
    elif isinstance(node, ast.Return) and isinstance(node.value, _ATOMS):
        value = code.text(node.value)
        yield from (f"return list({value})", f'return ["".join(each) for each in {value}]')


@rule(ast.Compare, "the wrong comparison", "The comparison needs {new}, not {old}.")
def nearly(node: ast.Compare, code: CellTree) -> Iterator[Proposal]:
    for operator, pair in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
        if (sign := _SIGNS[type(operator)]) in _NEARLY:
            yield from code.between(*pair, sign, _NEARLY[sign])


@rule(ast.expr, "off by one", "{old} is out by one here: it needs to be {new}.")
def one_off(node: Any, code: CellTree) -> Iterator[Proposal]:
    text, outer = code.text(node), code.parent[node]
    if text.removeprefix("-").isdecimal():
        # Any other number is a size that the student chose, and the next is no less wrong.
        is_size = int(text) > 2 or getattr(outer, "upper", None) is node
        if not isinstance(outer, ast.UnaryOp) and (not is_size or _function(outer) == "range"):
            yield from (str(int(text) + step) for step in (1, -1) if not _is_added_one(outer, step))
    elif _is_added_one(node, -1):
        yield code.text(node.left)
    elif isinstance(outer, ast.Slice) or _function(outer) == "range" or _is_position(node, code):
        yield from (f"{text} {sign} 1" for sign in "+-" if _is_value(node, code))


def _is_added_one(node: Any, step: int) -> bool:
    is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
    return is_sum and step < 0 and getattr(node.right, "value", None) == 1


def _is_position(node: Any, code: CellTree) -> bool:
    outer = code.parent[node]
    is_number = code.text(node) in code.numbers or isinstance(node, ast.BinOp)
    if isinstance(outer, ast.Compare):
        return is_number and _SIGNS[type(outer.ops[0])] in ("==", "!=")
    is_start = method_called(outer) in ("find", "index") and node in outer.args[1:]
    return is_start or (is_number and isinstance(outer, ast.Assign))


@rule(
    (ast.Tuple, ast.Call, ast.Subscript, ast.BinOp),
    "two things the wrong way round",
    "{old} and {new} need to change places.",
)
def swapped(node: Any, code: CellTree) -> Iterator[Proposal]:
    items = getattr(node, "elts", None) or getattr(node, "args", [])
    if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Subscript):
        items = [node.value.slice, node.slice]
    elif isinstance(node, ast.BinOp) and not {code.text(node), code.text(node.left)} & code.numbers:
        items = [node.left, node.right]
    for one, other in pairwise(items if _function(node) != "range" else ()):
        yield [code.put(one, code.text(other)), code.put(other, code.text(one))]


@rule(
    (ast.Compare, ast.BoolOp, ast.UnaryOp, ast.Constant),
    "a test that says the wrong thing",
    "This line has {old} where it needs {new}.",
    long_shot=True,
)
def other_test(node: Any, code: CellTree) -> Iterator[Proposal]:
    if isinstance(node, ast.Compare):
        sign = _SIGNS[type(node.ops[0])]
        yield from code.between(node.left, node.comparators[0], sign, _OPPOSITE[sign])
    elif isinstance(node, ast.BoolOp):
        old, new = ("and", "or") if isinstance(node.op, ast.And) else ("or", "and")
        yield [found for pair in pairwise(node.values) for found in code.between(*pair, old, new)]
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield code.text(node).removeprefix("not").lstrip()
    elif type(getattr(node, "value", None)) is bool:
        yield str(not node.value)


@rule(ast.BinOp, "the wrong sign", "This line has {old} where it needs {new}.", long_shot=True)
def other_sign(node: ast.BinOp, code: CellTree) -> Iterator[Proposal]:
    if {code.text(node), code.text(node.left)} & code.numbers:
        old, new = "+-" if isinstance(node.op, ast.Add) else "-+"
        yield from code.between(node.left, node.right, old, new)


@rule(
    (ast.Call, ast.Constant),
    "the wrong spacing",
    "A space or a line end is missing, or too many: it needs {new}.",
)
def spacing(node: Any, code: CellTree) -> Iterator[Proposal]:
    if _function(node) == "print":
        shown = [code.text(each) for each in node.args]
        given = [code.text(each) for each in node.keywords]
        for more in ('end=""', 'end=" "', 'end="\\n\\n"', 'sep=""'):
            kept = [each for each in given if each[:3] != more[:3]]
            yield f"print({', '.join([*shown, *kept, more])})"
    elif type(text := getattr(node, "value", None)) is str and len(text) < 4:
        shorter = [text[:-1], text[1:]] if text.strip() != text else []
        others = [*shorter, f"{text} ", f"{text}\n", text.replace("/n", "\n")]
        yield from (repr(other).replace("'", '"') for other in dict.fromkeys(others))


@rule(
    ast.For,
    "a line of the file is used as it comes",
    "Each line comes just as the file has it. Try print(repr(…)) on one.",
)
def untrimmed(node: ast.For, code: CellTree) -> Iterator[Proposal]:
    if "open(" in code.source:
        name, first = code.text(node.target), node.body[0]
        for method in ("strip", "upper"):
            yield code.before(first, f"{' ' * first.col_offset}{name} = {name}.{method}()\n")


@rule(ast.expr, "the file is not read line by line", "{old} does not give the file's lines.")
def unread(node: Any, code: CellTree) -> Iterator[Proposal]:
    is_looped_over = getattr(code.parent[node], "iter", None) is node
    if is_looped_over and isinstance(node, ast.Name) and "file" in node.id.lower():
        yield f"open({node.id})"
    elif method_called(node) in ("read", "readline"):
        yield f"{code.text(node.func.value)}.read().splitlines()"


@rule(ast.Call, "the wrong length", "This line has {old} where it needs {new}.")
def other_length(node: ast.Call, code: CellTree) -> Iterator[Proposal]:
    if _function(node) == "len" and node.args:
        inner = node.args[0]
        if isinstance(inner, ast.Subscript):
            yield f"len({code.text(inner.value)})"
        elif code.text(inner) in code.tables:
            yield f"len({code.text(inner)}[0])"


@rule(ast.Slice, "a length where an end is meant", "A slice ends at a position: {new}, not {old}.")
def slice_end(node: ast.Slice, code: CellTree) -> Iterator[Proposal]:
    if node.lower and node.upper and code.text(node.lower) not in code.text(node.upper).split():
        yield code.put(node.upper, f"{code.text(node.lower)} + {code.text(node.upper)}")


@rule(ast.Call, "an argument too many", "This line has {old} where it needs {new}.")
def extra_argument(node: ast.Call, code: CellTree) -> Iterator[Proposal]:
    if method_called(node) in ("pop", "strip", "split") and node.args:
        yield f"{code.text(node.func)}()"
    elif method_called(node) == "remove":
        yield f"{code.text(node.func).removesuffix('remove')}pop()"


@rule(
    (ast.BoolOp, ast.If),
    "a test that does not fit",
    "The test on this line lets the wrong cases through, or keeps the right ones out.",
    is_slip=False,
    long_shot=True,
)
def dropped_test(node: Any, code: CellTree) -> Iterator[Proposal]:
    if isinstance(node, ast.If):
        yield from (code.put(node.test, always) for always in ("True", "False"))
    else:
        always = str(isinstance(node.op, ast.And))
        yield from (code.put(each, always) for each in node.values)


@rule(ast.Call, "a step too many", "The result is better with plain {new}.", is_slip=False)
def unwrapped(node: ast.Call, code: CellTree) -> Iterator[Proposal]:
    if _function(node) in ("sorted", "set", "reversed") and node.args:
        yield code.text(node.args[0])
    elif isinstance(node.func, ast.Attribute) and hasattr(str, node.func.attr) and not node.args:
        yield code.text(node.func.value)


@rule(
    ast.expr,
    "the wrong size",
    "{old} is the right size only for some inputs.",
    is_slip=False,
)
def other_size(node: Any, code: CellTree) -> Iterator[Proposal]:
    text, function = code.text(node), code.function(node)
    is_bound = isinstance(code.parent[node], ast.Compare) or _function(code.parent[node]) == "range"
    if function and is_bound and (_function(node) == "len" or (text.isdecimal() and int(text) > 2)):
        first = [each.arg for each in function.args.args[:1]]
        sizes = [f"len({name}{inner})" for name in first for inner in ("", "[0]")]
        if first == ["self"]:
            sizes = [f"self.{name}" for name in code.recording.attributes[:6]]
        yield from (size for size in sizes if size != text)
