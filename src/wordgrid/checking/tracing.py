"""Watches a call run, to see its loops and which functions call which."""

import ast
import functools
import linecache
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any

from .calls import Trace
from .own_code import is_students, own_functions

HELPERS_FILE = "<given helpers>"

# Tracing is slow, so a long call runs on unwatched. Any rule has shown by then.
_MOST_CALLS = 50_000

_Span = tuple[tuple[int, int], tuple[int, int]]
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass
class _Loops:
    """Where the loops of one cell are."""

    lines: set[int] = field(default_factory=set)
    nested_lines: set[int] = field(default_factory=set)
    repeated: list[_Span] = field(default_factory=list)

    def add(self, node: ast.AST, in_loop: bool = False) -> None:
        repeated = _repeated_parts(node)
        if repeated and isinstance(node, ast.stmt | ast.expr):
            # A loop's header may run under the line number of its first expression.
            header = getattr(node, "iter", None) or getattr(node, "test", node)
            lines = {node.lineno, header.lineno}
            self.lines |= lines
            if in_loop or len(getattr(node, "generators", ())) > 1:
                self.nested_lines |= lines
            self.repeated += [_span(part) for part in repeated]
        for child in _children(node):
            self.add(child, in_loop or child in repeated)


def _children(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.comprehension):
            yield from ast.iter_child_nodes(child)
        else:
            yield child


def _repeated_parts(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.For):
        return [*node.body]
    if isinstance(node, ast.While):
        return [node.test, *node.body]
    if isinstance(node, _COMPREHENSIONS):
        first = node.generators[0]
        return [child for child in _children(node) if child not in (first.iter, first.target)]
    return []


def _span(node: Any) -> _Span:
    return (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)


@functools.lru_cache(maxsize=64)
def _loops_in(source: str) -> _Loops:
    loops = _Loops()
    try:
        loops.add(ast.parse(source))
    except (SyntaxError, ValueError):
        return _Loops()
    return loops


def has_nested_loop(functions: Sequence[ast.FunctionDef | ast.AsyncFunctionDef]) -> bool:
    """Whether one is written there: directly, or as a loop that calls a function with a loop."""
    looping = {f.name for f in functions if any(map(_repeated_parts, ast.walk(f)))}
    nodes = [node for function in functions for node in ast.walk(function)]
    repeated = (inner for n in nodes for part in _repeated_parts(n) for inner in ast.walk(part))
    return any(_repeated_parts(n) or getattr(n, "id", "") in looping for n in repeated)


class Tracer:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._nested_loop = False
        # Every name that a function goes by. By id, since a code object is slow to hash.
        self._aliases: dict[int, set[str]] = defaultdict(set)
        for name, function in own_functions(namespace):
            # A wrapper has the name of the function inside it, which would then seem to recurse.
            if "<locals>" not in function.__code__.co_qualname:
                self._aliases[id(function.__code__)].add(name.rpartition(".")[2])
        self._patience = _MOST_CALLS
        # What each frame passes on to those that it calls, so that deep recursion stays cheap.
        self._frames: dict[int, tuple[frozenset[str], bool]] = {}
        self._calls: Counter[tuple[frozenset[str], str]] = Counter()
        self._loops = functools.cache(lambda name: _loops_in("".join(linecache.getlines(name))))
        self._is_repeated = functools.cache(self._instruction_is_repeated)

    def run(self, function: Callable[..., Any], *args: Any) -> Any:
        previous = sys.gettrace()
        self._base = sys._getframe()
        sys.settrace(self._on_call)
        try:
            return function(*args)
        finally:
            sys.settrace(previous)

    def trace(self) -> Trace:
        calls = [(tuple(sorted(under)), name, n) for (under, name), n in self._calls.items()]
        return Trace(self._nested_loop, tuple(sorted(calls)))

    def _context_of(self, frame: FrameType) -> tuple[frozenset[str], bool]:
        """The functions that this frame runs under, and whether it runs inside a loop."""
        caller = frame.f_back
        while caller is not None and caller is not self._base:
            if is_students(caller, self._namespace):
                running, in_loop = self._frames.get(id(caller), (frozenset(), False))
                if not (in_loop or self._nested_loop):
                    in_loop = self._is_repeated(caller.f_code, caller.f_lasti)
                return running, in_loop
            caller = caller.f_back
        return frozenset(), False

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        own, code = is_students(frame, self._namespace), frame.f_code
        if not own and code.co_filename != HELPERS_FILE:
            return None
        running, in_loop = self._context_of(frame)
        names = {code.co_name} if code.co_name[0] != "<" else set()
        names.update(self._aliases.get(id(code), ()))
        for name in names:
            self._calls[running, name] += 1
        self._frames[id(frame)] = running | names, in_loop
        self._patience -= 1
        if not self._patience:
            sys.settrace(None)
        if not own or self._nested_loop:
            return None
        loops = self._loops(code.co_filename)
        return functools.partial(self._on_line, loops.lines if in_loop else loops.nested_lines)

    def _on_line(self, nested: set[int], frame: FrameType, event: str, arg: Any) -> None:
        if event == "line" and frame.f_lineno in nested:
            self._nested_loop = True
            frame.f_trace_lines = False

    def _instruction_is_repeated(self, code: CodeType, offset: int) -> bool:
        line, end_line, col, end_col = list(code.co_positions())[offset // 2]
        start, end = (line or 0, col or 0), (end_line or 0, end_col or 0)
        spans = self._loops(code.co_filename).repeated
        return any(first <= start and end <= last for first, last in spans)
