"""Edits to names: misspelt, mixed up, or lacking their `self`."""

import ast
import difflib
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..checking.outline import DEFINITIONS
from .code import CellTree, Proposal, rule
from .edits import Change

_OTHER_LANGUAGES = {"add": "append", "push": "append", "append": "add", "index": "find"}
_OPPOSITES = {"lower": "upper", "upper": "lower", "append": "extend", "extend": "append"}


def _similar(name: str, names: Iterable[str], most: int = 3, cutoff: float = 0.6) -> list[str]:
    others = [other for other in dict.fromkeys(names) if other != name and other[:2] != "__"]
    close = difflib.get_close_matches(name.lower(), {*map(str.lower, others)}, most, cutoff)
    return [other for each in close for other in others if other.lower() == each]


def _is_blamed(name: str, code: CellTree) -> bool:
    pattern = re.compile(rf"(name|variable|attribute) '{name}'")
    return any(pattern.search(problem.message) for problem in code.problems)


@rule(
    DEFINITIONS,
    "a misspelt name",
    "This is called {old}, but the name that is asked for is {new}.",
    certain=True,
)
def misnamed(node: Any, code: CellTree) -> Iterator[Proposal]:
    defined = {each.name for each in code.nodes if isinstance(each, DEFINITIONS)}
    called = {each.attr for each in code.nodes if isinstance(each, ast.Attribute)}
    absent = [name for name in (*code.wanted, *sorted(called)) if name not in defined]
    absent = [name for name in absent if name in code.wanted or _is_blamed(name, code)]
    for name in _similar(node.name, absent, 1) if node.name not in code.wanted else ():
        uses = re.finditer(rf"\b{node.name}\b", code.source)
        yield [Change(*use.span(), name) for use in uses]


@rule(
    ast.FunctionDef,
    "a method without self",
    "A method's first parameter is self, and this one has none.",
    certain=True,
)
def lacks_self(node: ast.FunctionDef, code: CellTree) -> Iterator[Proposal]:
    first = [each.arg for each in node.args.args[:1]]
    if (
        node.name in code.methods
        and not node.decorator_list
        and first != ["self"]
        and code.problems
    ):
        start = code.source.index("(", code.span(node)[0]) + 1
        yield Change(start, start, "self, " if first else "self")


@rule(
    ast.Call,
    "self passed twice",
    "Python passes self by itself, so it is not written among the arguments.",
    certain=True,
)
def extra_self(node: ast.Call, code: CellTree) -> Iterator[Proposal]:
    given = [code.text(each) for each in node.args]
    if given[:1] == ["self"] and re.fullmatch(r"(self|super\(\))\.\w+", code.text(node.func)):
        end = code.span(node.args[1])[0] if given[1:] else code.span(node.args[0])[1]
        yield Change(code.span(node.args[0])[0], end, "")


@rule(
    ast.Name,
    "a missing self.",
    "{old} belongs to the object, so it is reached through self.",
    certain=True,
)
def lacks_self_dot(node: ast.Name, code: CellTree) -> Iterator[Proposal]:
    own = (*code.methods, *code.recording.attributes)
    is_unknown = node.id not in code.variables(code.function(node)) and node.id not in code.known
    if node.id in own and is_unknown and code.problems:
        call = code.parent[node]
        if getattr(call, "func", None) is node and call.args and code.text(call.args[0]) == "self":
            yield Change(code.span(node)[0], code.span(call.args[:2][-1])[0], f"self.{node.id}(")
        else:
            yield f"self.{node.id}"


@rule(ast.Name, "a misspelt name", "Nothing is called {old} here. You meant {new}.")
def unknown_name(node: ast.Name, code: CellTree) -> Iterator[Proposal]:
    if _is_blamed(node.id, code):
        local = code.variables(code.function(node))
        names = [*_similar(node.id, local), *_similar(node.id, code.known, 2, 0.75)]
        names += [f"self.{name}" for name in _similar(node.id, code.recording.attributes, 2)]
        names += ["None"] * (node.id == "null")
        yield from (name for name in dict.fromkeys(names) if name != node.id)


@rule(ast.Attribute, "a misspelt name", "There is no {old}. You meant {new}.")
def unknown_attribute(node: ast.Attribute, code: CellTree) -> Iterator[Proposal]:
    if _is_blamed(node.attr, code):
        owner, there = code.text(node.value), [*code.recording.attributes, *code.methods]
        names = [*_similar(node.attr, there), _OTHER_LANGUAGES.get(node.attr)]
        yield from (f"{owner}.{name}" for name in names if name)
        yield from [node.attr] * (node.attr in code.known)
        call = code.parent[node]
        if getattr(call, "func", None) is node and len(call.args) == 1:
            yield code.put(call, f"{owner} += {code.text(call.args[0])}")
        if node.attr in ("length", "size", "len"):
            yield code.put(call if isinstance(call, ast.Call) else node, f"len({owner})")


@rule(
    (ast.Name, ast.Attribute),
    "an unknown name",
    "There is no {old}. The code works with {new}.",
    long_shot=True,
)
def unlike_name(node: Any, code: CellTree) -> Iterator[Proposal]:
    if isinstance(node, ast.Name) and _is_blamed(node.id, code):
        yield from code.variables(code.function(node))
    elif isinstance(node, ast.Attribute) and _is_blamed(node.attr, code):
        own = [name for name in code.recording.attributes if not name.startswith("_")]
        yield from (f"self.{name}" for name in own if code.text(node.value) == "self")


@rule(
    ast.Constant, "a missing f", "Names in braces are filled in only if f stands before the text."
)
def unformatted(node: ast.Constant, code: CellTree) -> Iterator[Proposal]:
    if isinstance(node.value, str) and re.search(r"\{[A-Za-z_].*\}", node.value):
        yield f"f{code.text(node)}"


@rule(ast.Call, "the wrong class", "A {old} cannot do what is asked of it; a {new} can.")
def other_class(node: ast.Call, code: CellTree) -> Iterator[Proposal]:
    if any(problem.exception == "AttributeError" for problem in code.problems):
        name = code.text(node.func)
        others = _similar(name, code.recording.definitions) if name in code.known else []
        yield from (code.put(node.func, other) for other in others)


@rule(
    (ast.Name, ast.Constant),
    "does not use its arguments",
    "This line uses {old}, and not the {new} that the call passes in.",
)
def outside_name(node: Any, code: CellTree) -> Iterator[Proposal]:
    if not (function := code.function(node)):
        return
    given = [each.arg for each in function.args.args if each.arg != "self"]
    if isinstance(node, ast.Name):
        yield from given * (node.id not in (*code.variables(function), *code.known, "self"))
    elif isinstance(code.parent[node], ast.Call | ast.Assign):
        read = {each.id for each in ast.walk(function) if isinstance(each, ast.Name)}
        yield from (name for name in given if name not in read)


@rule(ast.Attribute, "the wrong name", "This line has {old} where it needs {new}.")
def other_attribute(node: ast.Attribute, code: CellTree) -> Iterator[Proposal]:
    names = [_OPPOSITES[node.attr]] if node.attr in _OPPOSITES else []
    if code.text(node.value) == "self":
        names += _similar(node.attr, code.recording.attributes, 1, 0.55)
    yield from (f"{code.text(node.value)}.{name}" for name in names)


@rule(ast.Name, "the wrong name", "This line has {old} where it needs {new}.", long_shot=True)
def other_variable(node: ast.Name, code: CellTree) -> Iterator[Proposal]:
    """Numbers stand in for numbers only, and the rest for the rest."""
    names = code.variables(code.function(node))
    if node.id in names and isinstance(node.ctx, ast.Load):
        alike = [n for n in names if (n in code.numbers) == (node.id in code.numbers)]
        yield from (name for name in alike if name != node.id)
