"""A master's test cells, and the other cells that they build on, compiled once."""

import ast
import re
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from wordgrid.checking.asserts import WatchAsserts

from ..notebooks.masters import Master, MasterCell, hidden_lines
from ..notebooks.names import names_in
from ..notebooks.statements import CANNOT_PARSE, parse, read_code

_LAST_VALUE = "__wordgrid_last__"


class Script:
    def __init__(self, cell: MasterCell, source: str, answers: frozenset[str]) -> None:
        self.cell = cell
        self.file = f"<cell {cell.label}>"
        self.hidden_lines = hidden_lines(source)
        self.reads: set[str] = set()
        self.binds: set[str] = set()
        self.functions: set[str] = set()
        self._watcher = WatchAsserts(is_test=True)
        self._error: Exception | None = None
        try:
            tree = parse(source)
            names = names_in(tree)
            self.reads, self.binds = names.reads, names.binds
            self.functions = {each.name for each in tree.body if isinstance(each, ast.FunctionDef)}
            if tree.body and isinstance(last := tree.body[-1], ast.Expr):
                kept = ast.Assign([ast.Name(_LAST_VALUE, ast.Store())], last.value)
                tree.body[-1] = ast.copy_location(kept, last)
            if cell.role == "test" and (self.reads & answers or re.search("assert|raise", source)):
                self._watcher.visit(tree)
            self._code = compile(ast.fix_missing_locations(tree), self.file, "exec", optimize=0)
        except CANNOT_PARSE as error:
            self._error = error

    def run(self, namespace: dict[str, Any]) -> Any:
        """Returns the value of the last expression, which may be a score."""
        if self._error:
            raise self._error.with_traceback(None)
        self._watcher.history.clear()  # it is an earlier student's
        exec(self._code, namespace)
        return namespace.pop(_LAST_VALUE, None)


def scripts_of(master: Master, shell: InteractiveShell) -> list[Script]:
    """Of an answer's cell, only the imports are run."""
    scripts: list[Script] = []
    wanted: set[str] = set()
    for cell in reversed([cell for cell in master.cells if cell.kind == "code"]):
        source = cell.source
        if cell.role == "solution":
            imports = [s.node for s in read_code(source).statements if s.is_import]
            source = "\n".join(map(ast.unparse, imports))
        script = Script(cell, shell.transform_cell(source), master.answers)
        is_used = script.binds & wanted or "*" in script.binds
        if cell.role == "test" or (is_used and not cell.is_demo):
            wanted |= script.reads - master.answers
            scripts.append(script)
    return scripts[::-1]
