"""What students are given for the word search and Boggle assignment.

The names in `__all__` are the public surface; every other module and name is internal.
"""

import sys
from importlib import import_module
from typing import Any

from .puzzles.board import Board
from .puzzles.examples import LONG_WORDS, TEST_PUZZLE, TEST_WORDS
from .puzzles.paths import formatPath

# Imported on first use, so that terminal programs and the grader start without matplotlib.
_LAZY = {
    "check": ".checks",
    "checkRules": ".checks",
    "showProgress": ".checks",
    "wordFile": ".puzzles.wordfile",
    "playGame": ".puzzles.console",
    "showGrid": ".pictures",
    "showBoard": ".pictures",
    "showColumns": ".pictures",
    "replayCall": ".widgets",
    "replayScan": ".widgets",
    "replayBacktracking": ".widgets",
    "wordSearchControls": ".widgets",
    "boggleControls": ".widgets",
}
# These only draw, ask or report, so they do nothing while work is graded.
_DISPLAYS = frozenset(_LAZY) - {"check", "checkRules", "wordFile"}
_MODULES = ("further", "wordPuzzle")

__all__ = ["LONG_WORDS", "TEST_PUZZLE", "TEST_WORDS", "Board", "formatPath"]
__all__ += [*_MODULES, *_LAZY]

if "IPython" in sys.modules:
    import_module(".notebook", __name__).join_notebook()


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f".{name}", __name__)
    if name in _LAZY:
        return getattr(import_module(_LAZY[name], __name__), name)
    raise AttributeError(f"module 'wordgrid' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
