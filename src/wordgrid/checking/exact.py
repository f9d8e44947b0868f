"""A part with nothing special about it: the result must equal the expected one."""

from collections.abc import Callable
from typing import Any

from .causes import NO_RESULT
from .part import Cause, Part, Trial


class ExactPart(Part):
    """Results are compared by their `key`, such as `sorted`, if there is one."""

    concepts = ("",)
    symptoms = NO_RESULT

    def __init__(self, name: str, hint: str = "", key: Callable[[Any], Any] | None = None) -> None:
        self.name = self.title = name
        self.general = Cause(hint, "wrong result", hint, specific=False)
        self._key = key or (lambda result: result)

    def is_right(self, trial: Trial) -> bool:
        return bool(self._key(trial.answer) == self._key(trial.expected))
