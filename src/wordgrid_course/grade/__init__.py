"""The grader: `submitted/` into `autograded/` and nbgrader's gradebook. See docs/grader.md.

Names are imported on first use: the sandbox lives in this package, and must load nothing else.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .markers import Grader, grade_folder
    from .masters import read_master
    from .reading import Unreadable
    from .recognise import Identity, identify
    from .records import stale
    from .results import MarkedNotebook
    from .run import grade_course
    from .summary import Summary

_MODULES = {
    "Grader": "markers",
    "Identity": "recognise",
    "MarkedNotebook": "results",
    "Summary": "summary",
    "Unreadable": "reading",
    "grade_course": "run",
    "grade_folder": "markers",
    "identify": "recognise",
    "read_master": "masters",
    "stale": "records",
}

__all__ = [
    "Grader",
    "Identity",
    "MarkedNotebook",
    "Summary",
    "Unreadable",
    "grade_course",
    "grade_folder",
    "identify",
    "read_master",
    "stale",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
