"""The visible checks, and the judging that the hidden tests share with them.

A check makes a part's calls (`sitting`), decides which concepts the wrong answers cost (`marks`),
names their cause (`diagnosis`) and says so (`report`). `parts` knows the six parts.
"""

from importlib import import_module
from typing import Any

__all__ = ["check", "showProgress"]


def __getattr__(name: str) -> Any:
    # On first use only: the grader's worker imports this package, and must hold no expected value.
    if name in __all__:
        return getattr(import_module(".visible", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
