"""The `[limits]` table of wordgrid.toml."""

from dataclasses import dataclass, fields

from ..errors import UserError
from .settings import SETTINGS_FILE, Settings, refuse_unknown_keys

_RANGES = {
    "seconds_per_call": (0.1, 600),
    "seconds_per_part": (0.1, 3600),
    "memory_mb": (64, 65536),
}
_BRIEF_SECONDS = 0.05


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
