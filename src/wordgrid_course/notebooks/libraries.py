"""Which libraries the masters import, so that they can be loaded once for a whole class."""

import ast
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from .reading import open_notebook
from .statements import read_code

# Others may start threads or act as they are imported, which a forked worker would not survive.
_SAFE = {"numpy", "pandas", "matplotlib", "scipy", "pytest"}
_SAFE |= sys.stdlib_module_names - {"antigravity", "this", "tkinter", "turtle", "idlelib"}


def libraries_in(masters: Sequence[Path]) -> list[str]:
    """Some of the names may turn out to be no modules."""
    cells = (cell for path in masters for cell in open_notebook(path)["cells"])
    code = (read_code(cell["source"]) for cell in cells if cell.get("cell_type") == "code")
    names = {name for each in code for s in each.statements for name in _modules(s.node)}
    if {"numpy", "pandas"} & names:
        names.add("numpy.random")
    return sorted(name for name in names if name.partition(".")[0] in _SAFE)


def _modules(node: ast.stmt) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module:
        yield node.module
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
