"""Reads cases for the search for mends out of an instructor's plain asserts."""

import ast
from collections.abc import Collection
from contextlib import suppress

from wordgrid.checking.calls import Call
from wordgrid.checking.exact import ExactPart
from wordgrid.checking.part import Case, Part
from wordgrid.checking.plain import is_plain

from ..notebooks.masters import MasterPart
from ..notebooks.statements import read_code


def asserted_cases(part: MasterPart, answers: Collection[str]) -> tuple[Part, list[Case]] | None:
    """One for each `assert f(...) == ...` in which the arguments and the result are written out."""
    cases: list[Case] = []
    for statement in (s for test in part.tests for s in read_code(test.source).statements):
        match statement.node:
            case ast.Assert(test=ast.Compare(left=left, ops=[ast.Eq() | ast.Is()]) as test):
                sides = [(left, test.comparators[0]), (test.comparators[0], left)]
            case ast.Assert(test=ast.UnaryOp(op=ast.Not(), operand=call)):
                sides = [(call, ast.Constant(False))]
            case ast.Assert(test=call):
                sides = [(call, ast.Constant(True))]
            case ast.Expr(value=ast.Call(func=ast.Name(id="assert_equal"), args=[call, result])):
                sides = [(call, result)]
            case _:
                continue
        cases += filter(None, (_case(*pair, answers) for pair in sides))
    return (ExactPart(cases[0].call.name), cases) if cases else None


def _case(call: ast.expr, result: ast.expr, answers: Collection[str]) -> Case | None:
    match call:
        case ast.Call(func=ast.Name(id=name), args=given, keywords=[]) if name in answers:
            with suppress(ValueError, TypeError):
                *args, expected = map(ast.literal_eval, (*given, result))
                return Case("", Call(name, tuple(args)), expected) if is_plain(args) else None
    return None
