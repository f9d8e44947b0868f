"""Turns part of a test's statement into one line that gives the same value when it is pasted."""

import ast
import copy
from collections.abc import Mapping, Sequence
from typing import Any

from .calls import literal
from .plain import is_plain, to_plain


class Pasteable:
    """`before` are the statements above it in its block.

    Those that the part depends on are quoted. A variable that they don't explain, such as a
    loop's, is given the value that it had.
    """

    def __init__(self, statement: ast.stmt, before: Sequence[ast.stmt], cell: ast.AST) -> None:
        self._before = before
        self._variables = {
            node.arg if isinstance(node, ast.arg) else node.id
            for node in ast.walk(cell)
            if isinstance(node, ast.arg)
            or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
        }
        self._unexplained = self._trace(statement)[1]
        self._values: dict[str, Any] = {}

    def note_variables(self, names: Mapping[str, Any]) -> None:
        """Before the statement runs, since the student's code may change them."""
        found = {name: names[name] for name in self._unexplained if name in names}
        self._values = {name: to_plain(value) for name, value in found.items() if is_plain(value)}

    def setup_for(self, part: ast.AST) -> list[ast.AST]:
        return self._trace(part)[0]

    def text(self, part: ast.AST) -> str:
        setup, unexplained = self._trace(part)
        given = [
            f"{n} = {literal(self._values[n])}" for n in sorted(unexplained) if n in self._values
        ]
        return "; ".join([*given, *map(source_of, (*setup, part))])

    def lines(self, part: ast.AST) -> frozenset[int]:
        return frozenset(getattr(node, "lineno", 0) for node in (*self.setup_for(part), part))

    def block_behind(self, part: ast.AST) -> ast.stmt | None:
        """The nearest block above, such as a `with`, that has a hand in the part's variables."""
        wanted = names_read(part) & self._variables
        blocks = (each for each in reversed(self._before) if hasattr(each, "body"))
        return next((block for block in blocks if wanted & _touched(block)), None)

    def _trace(self, part: ast.AST) -> tuple[list[ast.AST], set[str]]:
        asked = names_read(part) & self._variables
        setup: list[ast.AST] = []
        wanted = set(asked)
        for statement in reversed(self._before):
            quoted = statement.test if isinstance(statement, ast.Assert) else statement
            if not wanted & _touched(statement):
                continue
            if not isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr | ast.Assert):
                return [], asked  # a block cannot go on one line
            if isinstance(statement, ast.Assign):
                wanted -= _bound(statement)
            setup.insert(0, quoted)
            wanted |= names_read(quoted) & self._variables
        return setup, wanted


def names_read(node: ast.AST) -> set[str]:
    read = {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    own = (_bound(each.target) for each in ast.walk(node) if isinstance(each, ast.comprehension))
    return read.difference(*own) - {
        each.arg for each in ast.walk(node) if isinstance(each, ast.arg)
    }


def _bound(node: ast.AST) -> set[str]:
    return {
        n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    }


def _touched(statement: ast.stmt) -> set[str]:
    """The variables that a statement may change. An assert does so only through a method."""
    if isinstance(statement, ast.Assert):
        calls = (node.func for node in ast.walk(statement) if isinstance(node, ast.Call))
        return set().union(*(names_read(f) for f in calls if isinstance(f, ast.Attribute)))
    return _bound(statement) | names_read(statement)


def source_of(node: ast.AST) -> str:
    """With double quotes, as the notebooks write them."""

    class Requoted(ast.NodeTransformer):
        def visit_Constant(self, node: ast.Constant) -> ast.AST:
            return ast.Name(literal(node.value)) if isinstance(node.value, str) else node

        def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
            return node

    return ast.unparse(Requoted().visit(copy.deepcopy(node)))
