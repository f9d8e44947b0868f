"""The `[limits]` table of wordgrid.toml, and how a submission's time is shared out."""

from collections import Counter
from dataclasses import dataclass, fields

from ..errors import UserError
from ..settings import SETTINGS_FILE, Settings, refuse_unknown_keys

_RANGES = {
    "seconds_per_call": (0.1, 600),
    "seconds_per_part": (0.1, 3600),
    "memory_mb": (64, 65536),
}
_BRIEF_SECONDS = 0.05
_STOPS_PER_FUNCTION = 7


@dataclass(frozen=True)
class Limits:
    seconds_per_call: float = 2
    seconds_per_part: float = 30
    memory_mb: float = 300

    @property
    def brief_seconds(self) -> float:
        """For code that has overrun before. A right answer needs a thousandth of it."""
        return max(_BRIEF_SECONDS, self.seconds_per_call / 40)


def read_limits(settings: Settings) -> Limits:
    refuse_unknown_keys(settings.limits, [field.name for field in fields(Limits)], "limits")
    for name, value in settings.limits.items():
        low, high = _RANGES[name]
        if type(value) not in (int, float) or not low <= value <= high:
            raise UserError(
                f"{SETTINGS_FILE}: {name} under [limits] is {value!r}. Write a number from "
                f"{low} to {high}, without quotes, such as {name} = {getattr(Limits, name)}."
            )
    limits = Limits(**settings.limits)
    if limits.seconds_per_call > limits.seconds_per_part:
        raise UserError(
            f"{SETTINGS_FILE}: seconds_per_call is more than seconds_per_part, which is "
            f"{limits.seconds_per_part:g}. Raise seconds_per_part too."
        )
    return limits


class Patience:
    """How long to wait for each function's next call, so that endless loops cost little in all.

    It depends only on how earlier calls ended, never on the clock, so marks are repeatable.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._stops: Counter[str] = Counter()
        self._has_returned: set[str] = set()

    def returned(self, function: str) -> None:
        self._has_returned.add(function)

    def stopped(self, function: str) -> None:
        self._stops[function] += 1

    def seconds(self, function: str, after_returning: bool = False) -> float:
        """Zero when the function is not worth calling again."""
        works_sometimes = after_returning or function in self._has_returned
        if self._stops[function] >= (_STOPS_PER_FUNCTION if works_sometimes else 4):
            return 0
        if self._stops[function]:
            return self._limits.brief_seconds
        if self._stops and not works_sometimes:
            return self._limits.seconds_per_call / 2
        return self._limits.seconds_per_call
