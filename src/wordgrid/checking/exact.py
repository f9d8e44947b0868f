"""A part with nothing special about it: what the function does must equal what is expected."""

import math
from collections.abc import Callable, Iterable
from typing import Any, Literal

from .calls import Call, literal
from .causes import NO_RESULT
from .part import Cause, Part, Trial
from .plain import is_plain
from .wording import shorten, show_spaces

Judged = Literal["value", "printed", "arguments"]


class ExactPart(Part):
    """Results are compared by their `key`, such as `sorted`, if there is one."""

    concepts = ("",)

    def __init__(
        self,
        name: str,
        hint: str = "",
        key: Callable[[Any], Any] | None = None,
        judged: Judged = "value",
    ) -> None:
        self.name = self.title = name
        self.general = Cause(f"wrong-result {hint}", "wrong result", hint, specific=False)
        self.symptoms = NO_RESULT if judged == "value" else ()
        self._key, self._judged = key or (lambda result: result), judged
        self._is_keyed = key is not None

    def read(self, trial: Trial) -> Any:
        found = getattr(trial.outcome, self._judged)
        return trial.args if self._judged == "arguments" and found is None else found

    def is_right(self, trial: Trial) -> bool:
        wanted = None if trial.expected is None else self._key(trial.expected)
        try:
            return _agree(None if trial.answer is None else self._key(trial.answer), wanted)
        except Exception:  # the key cannot take what the student returned
            return False

    def expected_text(self, trial: Trial) -> str:
        return self._text(trial.expected)

    def actual_text(self, trial: Trial, discreet: bool) -> str:
        return self._text(trial.answer)

    def compared(self, trial: Trial) -> tuple[Any, Any] | None:
        return None if self._is_keyed else (trial.expected, trial.answer)

    def _text(self, result: Any) -> str:
        if self._judged == "printed":
            return show_spaces(shorten(result)) or "(nothing is printed)"
        if self._judged == "arguments" and isinstance(result, tuple):
            return f"afterwards, the arguments are {shorten(', '.join(map(literal, result)))}"
        return shorten(literal(result))

    def size(self, trial: Trial) -> int:
        """Of two equally long calls, the one with the smaller numbers is easier."""
        code = trial.case.call.code()
        return 1000 * len(code) + sum(int(digit) for digit in code if digit.isdecimal())


def _agree(one: Any, other: Any) -> bool:
    """Equal, but for the rounding that another order of arithmetic brings."""
    if isinstance(one, list | tuple) and type(one) is type(other):
        return len(one) == len(other) and all(map(_agree, one, other))
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_agree(one[key], other[key]) for key in one)
    if float in (type(one), type(other)) and {type(one), type(other)} <= {int, float}:
        return math.isclose(one, other, abs_tol=1e-12)
    return bool(one == other)


def calls_of(function: object, inputs: Iterable[Any]) -> list[Call]:
    """Each input is a tuple of arguments, or else the only argument."""
    if not isinstance(function, str):
        raise TypeError('Name the function in quotes, as in "double".')
    calls = [Call(function, each if isinstance(each, tuple) else (each,)) for each in inputs]
    if isinstance(inputs, str | tuple) or not calls:
        raise TypeError("Give a list of inputs, with a tuple of arguments for each call.")
    if not all(is_plain(call.args) for call in calls):
        raise TypeError(
            "Inputs must be made of numbers, strings, lists, tuples, sets and dicts. "
            "To pass an object or a function, use an assert."
        )
    return calls
