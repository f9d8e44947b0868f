"""Remembers the cells that failed to run, for Python then goes on using their old definitions."""

import re
from collections.abc import Iterable
from typing import Any

_STALE_NAME = "__wordgrid_stale__"
_DEFINITION = re.compile(r"(?m)^[ \t]?(?:def|class)\s+(\w+)")


class RunLog:
    """Is told of each cell before and after it runs."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        # By cell id, so that a slip in the word `def` itself does not hide what the cell is for.
        self._defined_in: dict[object, set[str]] = {}
        self._before: dict[str, Any] = {}

    def pre_run_cell(self, info: Any) -> None:
        names = {*_DEFINITION.findall(info.raw_cell)}
        if cell := getattr(info, "cell_id", None):
            names = self._defined_in[cell] = names or self._defined_in.get(cell, set())
        self._before = {name: self._namespace[name] for name in names & self._namespace.keys()}

    def post_run_cell(self, result: Any) -> None:
        stale, before = self._namespace.setdefault(_STALE_NAME, {}), self._before
        error, self._before = result and (result.error_before_exec or result.error_in_exec), {}
        for name, old in before.items():
            stale.pop(name, None)
            if error and self._namespace.get(name) is old:
                stale[name] = old, _cause(error)


def _cause(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"a syntax error on line {error.lineno} ({error.msg})"
    return type(error).__name__


def failed_run(namespace: dict[str, Any], names: Iterable[str]) -> str:
    """A sentence, if one of these is still what it was before its cell failed."""
    stale = namespace.get(_STALE_NAME, {})
    for name in names:
        if name in stale and namespace.get(name) is stale[name][0]:
            return (
                f"The last run of the cell with {name} failed, with {stale[name][1]}, so Python "
                "still has an older version. Mend that cell and run it, and then try this again."
            )
    return ""
