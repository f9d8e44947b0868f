"""Shares a submission's time out among its calls."""

from collections import Counter

from ..course.limits import Limits

_STOPS_PER_FUNCTION = 7
# Of the limit, for a call on a small input. A right answer needs about a five-hundredth of that.
_SMALL_SHARE = 1 / 8

# Its name, and the helpers that it runs with: slow ones of its own must not count against it.
Function = tuple[str, str]


class Patience:
    """How long to wait for each function's next call, so that endless loops cost little in all.

    It depends only on how earlier calls ended, never on the clock, so marks are repeatable.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._stops: Counter[Function] = Counter()
        self._has_returned: set[Function] = set()

    def returned(self, function: Function) -> None:
        self._has_returned.add(function)

    def stopped(self, function: Function) -> None:
        self._stops[function] += 1

    def seconds(
        self, function: Function, after_returning: bool = False, is_small: bool = False
    ) -> float:
        """Zero when the function is not worth calling again."""
        works_sometimes = after_returning or function in self._has_returned
        if self._stops[function] >= (_STOPS_PER_FUNCTION if works_sometimes else 4):
            return 0
        if self._stops[function]:
            return self._limits.brief_seconds
        if is_small:
            return max(self._limits.seconds_per_call * _SMALL_SHARE, self._limits.brief_seconds)
        if self._stops and not works_sometimes:
            return self._limits.seconds_per_call / 2
        return self._limits.seconds_per_call
