"""Counts a student's work in steps, so that a limit falls at the same line on every machine.

A step is one turn of a loop or one call of a function. `counted` plants a tick at each, and the
ticks draw on an iterator that the timer leaves among the builtins.
"""

import ast
from typing import TypeVar

# About what a recursive search does in a second.
STEPS_PER_SECOND = 8_000_000
TICKS = "__wordgrid_ticks__"

Tree = TypeVar("Tree", bound=ast.AST)


def counted(tree: Tree) -> Tree:
    """Changes the tree. Every line keeps its number."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.For | ast.AsyncFor | ast.While):
            _plant(node.body, 0)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            _plant(node.body, ast.get_docstring(node, clean=False) is not None)
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, _tick(node.iter))
        elif isinstance(node, ast.Lambda):
            both = ast.BoolOp(ast.And(), [_tick(node.body), node.body])
            node.body = ast.copy_location(both, node.body)
    return tree


def _plant(body: list[ast.stmt], position: int) -> None:
    beside = body[min(position, len(body) - 1)]
    body.insert(position, ast.copy_location(ast.Expr(_tick(beside)), beside))


def _tick(beside: ast.AST) -> ast.expr:
    """`None in ticks` takes one item and is true. It is quicker than any call."""
    nothing, ticks = ast.Constant(None), ast.Name(TICKS, ast.Load())
    tick = ast.Compare(nothing, [ast.In()], [ticks])
    for node in (nothing, ticks, tick):
        ast.copy_location(node, beside)
    return tick
