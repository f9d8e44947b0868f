"""Makes a plain `assert` say which call it made, what came back and what was expected.

A watched statement runs inside a `with` that notes the values of its calls and operands. If it
fails, the exception carries an `Example`. Nothing is evaluated twice.
"""

import ast
import builtins
import copy
import re
import sys
from collections import ChainMap
from dataclasses import dataclass, replace
from typing import Any

from .calls import literal
from .pasteable import Pasteable, names_read, source_of
from .plain import is_plain
from .report import example_lines
from .wording import shorten

_WATCHES_NAME = "__wordgrid_watches__"
_EXAMPLE_NAME = "__wordgrid_example__"
_SIMPLE = (ast.Assert, ast.Raise, ast.Expr, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Return)
_RESULT = ast.Name("result")
_WATCHES: list["_Watch"] = []


@dataclass(frozen=True)
class Example:
    """`lines` are those of the cell that it draws on. `actual` is empty if no result came.

    `tested` is for a replay: a name, the call uncut, and the right value in a tuple, if known.
    """

    call: str
    expected: str
    actual: str
    lines: frozenset[int]
    tested: tuple[str, str, tuple[Any, ...]] | None = None


def example_of(error: BaseException) -> Example | None:
    found: Example | None = vars(error).get(_EXAMPLE_NAME)
    return found


class WatchAsserts:
    """In a test every statement is watched; in a notebook, only asserts outside definitions."""

    def __init__(self, is_test: bool) -> None:
        self._is_test = is_test
        # The last statement that called the notebook's own code. Clear it to run a cell again.
        self.history: list[_Watch] = []
        vars(builtins)[_WATCHES_NAME] = _WATCHES

    def visit(self, cell: ast.AST) -> ast.AST:
        self.history.clear()
        if self._is_test or any(isinstance(node, ast.Assert) for node in ast.walk(cell)):
            self._watch_inside(cell, copy.deepcopy(cell))
        return ast.fix_missing_locations(cell)

    def _watch_inside(self, node: ast.AST, cell: ast.AST) -> None:
        if (
            isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
            and not self._is_test
        ):
            return
        for name in ("body", "orelse", "finalbody", "handlers", "cases"):
            block = getattr(node, name, None)
            if not isinstance(block, list):
                continue
            written = copy.deepcopy(block)
            for place, statement in enumerate(block):
                if isinstance(statement, _SIMPLE if self._is_test else ast.Assert):
                    watch = _Watch(
                        written[: place + 1], cell, self.history, is_noted=not self._is_test
                    )
                    block[place] = watch.around(statement)
                else:
                    self._watch_inside(statement, cell)


class _Watch:
    """One statement, the last of its `block` so far. `history` is shared by a cell's watches."""

    def __init__(
        self, block: list[ast.stmt], cell: ast.AST, history: list["_Watch"], is_noted: bool
    ) -> None:
        *self._before, self._statement = block
        self._cell, self._history, self._is_noted = cell, history, is_noted
        self._sides = _sides(self._statement)
        self._nodes = list(ast.walk(self._statement))
        self._values: dict[ast.AST, Any] = {}
        self._code = Pasteable(self._statement, self._before, cell)

    def around(self, statement: ast.stmt) -> ast.stmt:
        _WATCHES.append(self)
        me = f"{_WATCHES_NAME}[{len(_WATCHES) - 1}]"
        numbers = {
            node: number
            for number, node in enumerate(ast.walk(statement))
            if isinstance(node, ast.Call) or self._nodes[number] in self._sides
        }

        def placed(source: str, where: ast.AST) -> Any:
            (made,) = ast.parse(source).body
            for part in ast.walk(made):
                ast.copy_location(part, where)
            return made

        class Noting(ast.NodeTransformer):
            def visit(self, node: ast.AST) -> ast.AST:
                self.generic_visit(node)
                if node not in numbers:
                    return node
                noted: ast.Call = placed(f"{me}.note({numbers[node]})", node).value
                noted.args.append(node)  # type: ignore[arg-type]
                return noted

        watched: ast.With = placed(f"with {me}: pass", statement)
        watched.body = [Noting().visit(statement)]  # type: ignore[list-item]
        return watched

    def note(self, number: int, value: Any) -> Any:
        self._values[self._nodes[number]] = value
        return value

    def __enter__(self) -> None:
        frame = sys._getframe(1)
        self._values, self._names = {}, ChainMap(frame.f_locals, frame.f_globals)
        self._code.note_variables(self._names)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if any(self._is_own(node) for node in self._values):
            self._history[:] = [self]
        if error is None or example_of(error):
            return
        if example := self._example(error):
            vars(error)[_EXAMPLE_NAME] = example
            if self._is_noted and isinstance(error, AssertionError) and example.actual:
                error.add_note(
                    "\n".join(example_lines(example.call, example.expected, example.actual))
                )

    def _is_own(self, node: ast.AST) -> bool:
        """Whether this is a call of a function or method that is defined in the notebook."""
        owner = node.func if isinstance(node, ast.Call) else None
        while isinstance(owner, ast.Attribute | ast.Subscript | ast.Call):
            owner = owner.func if isinstance(owner, ast.Call) else owner.value
        value = self._names.get(owner.id) if isinstance(owner, ast.Name) else None
        return getattr(value, "__module__", None) == "__main__"

    def _example(self, error: BaseException) -> Example | None:
        if self._sides and all(side in self._values for side in self._sides):
            return self._compared() if isinstance(error, AssertionError) else None
        calls = [node for node in self._nodes if isinstance(node, ast.Call) and self._is_own(node)]
        # Of the calls that have not returned, the first to have started ends first.
        begun = min((c for c in calls if c not in self._values), key=_end, default=None)
        if begun and (hasattr(error, "problem") or self._is_noted):
            return self._made(begun, self._written_result(begun), "")
        # The test itself gave up, as on a result of the wrong type.
        return self._last_call(self._cell)

    def _last_call(self, within: ast.AST) -> Example | None:
        lines = {getattr(node, "lineno", 0) for node in ast.walk(within)}
        for watch in self._history:
            if watch._statement.lineno in lines:
                last = [node for node in watch._values if watch._is_own(node)][-1]
                example = watch._made(last, "", _shown(watch._values[last]))
                return replace(example, lines=example.lines | set(range(self._statement.lineno)))
        return None

    def _written_result(self, call: ast.Call) -> str:
        """The literal that the call is asserted to equal, if there is one."""
        match self._statement:
            case ast.Assert(test=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right])):
                other = {left: right, right: left}.get(call)
                return shorten(source_of(other)) if other and not names_read(other) else ""
        return ""

    def _compared(self) -> Example | None:
        tested, *other = sorted(self._sides, key=self._is_students, reverse=True)
        if isinstance(tested, ast.Constant):
            return None
        test = getattr(self._statement, "test", None)
        wanted: tuple[Any, ...] = ()
        if not other:
            expected = str(test is tested)
            wanted = (test is tested,) * isinstance(self._values[tested], bool)
        elif not isinstance(test, ast.Compare) or isinstance(test.ops[0], ast.Eq | ast.Is):
            expected = _shown(self._values[other[0]])
            wanted = (self._values[other[0]],) * is_plain(self._values[other[0]])
        else:
            given = ast.Name(_shown(self._values[other[0]]))
            left, right = (_RESULT, given) if tested is test.left else (given, _RESULT)
            expected = f"a result such that {ast.unparse(ast.Compare(left, test.ops, [right]))}"
        block = self._code.block_behind(tested)
        if block and not self._is_students(tested)[0] and (last := self._last_call(block)):
            # As when the call's printing was captured.
            actual = (
                f"{_shown(self._values[tested])}\n(the test reads this from {source_of(tested)})"
            )
            return replace(last, expected=expected, actual=actual)
        inner = [
            n for n in ast.walk(tested) if n is not tested and n in self._values and self._is_own(n)
        ]
        gave = [f"({source_of(n)} gave {_shown(self._values[n])})" for n in inner[:1]]
        return self._made(
            tested, expected, "\n".join([_shown(self._values[tested]), *gave]), wanted
        )

    def _is_students(self, side: ast.expr) -> tuple[bool, bool]:
        nodes = [node for each in (side, *self._code.setup_for(side)) for node in ast.walk(each)]
        return any(map(self._is_own, nodes)), bool(names_read(side))

    def _made(self, node: Any, expected: str, actual: str, wanted: tuple[Any, ...] = ()) -> Example:
        code, name = self._code.text(node), source_of(node.func if self._is_own(node) else node)
        tested = (shorten(name, 60), code, wanted) if self._is_students(node)[0] else None
        return Example(shorten(code, 1000), expected, actual, self._code.lines(node), tested)


def _sides(statement: ast.stmt) -> list[ast.expr]:
    """What a statement compares, or the one thing that it asserts."""
    match statement:
        case ast.Assert(test=ast.Compare(left=left, comparators=[right])):
            return [left, right]
        case ast.Assert(test=ast.UnaryOp(op=ast.Not(), operand=only) | only):
            return [only]
        case (
            ast.Expr(value=ast.Call(func=function, args=[left, right, *_]))
            | ast.Assign(value=ast.Call(func=function, args=[left, right, *_]))
        ) if re.search(r"(?i)assert_?(almost_?)?equal$", ast.unparse(function)):
            return [left, right]
    return []


def _end(node: ast.Call) -> tuple[int, int]:
    return node.end_lineno or 0, node.end_col_offset or 0


def _shown(value: object) -> str:
    try:
        return shorten(literal(value))
    except BaseException:  # its repr is the student's own code
        return "(a value that cannot be shown)"
