"""Reads a time that ends in its zone's name or abbreviation, as nbgrader's exchange writes it."""

import re
from collections.abc import Sequence
from datetime import datetime, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from .assignment import Assignment
from .deadline import read_policy
from .settings import SETTINGS_FILE
from .times import read_time


def course_zones(assignment: Assignment) -> list[tzinfo]:
    """Those that an abbreviation most likely stands for: the exchange's, then the deadline's."""
    exchange = assignment.course.config.Exchange.get("timezone")
    zones = exchange and _all_zones().get(exchange), read_policy(assignment.settings).zone
    return [zone for zone in zones if zone]


def read_zoned_time(text: str, zones: Sequence[tzinfo] = ()) -> datetime:
    """As `read_time`. An abbreviation is one of `zones`', or else must mean one offset anywhere."""
    clock, _, name = text.strip().rpartition(" ")
    if "/" in name and name in _all_zones():
        return read_time(clock).replace(tzinfo=_all_zones()[name])
    try:
        return read_time(text)
    except ValueError:
        if not re.fullmatch(r"[A-Z][A-Za-z]{1,3}[A-Z]", name):
            raise
    local = read_time(clock).replace(tzinfo=None)
    offsets = next(filter(None, (_offsets(name, local, [zone]) for zone in zones)), None)
    offsets = offsets or _offsets(name, local, list(_all_zones().values()))
    if not offsets:
        raise ValueError(f"ends in {name}, which no time zone uses on that date")
    if len(offsets) > 1:
        raise ValueError(
            f"ends in {name}, which could be {' or '.join(sorted(map(str, offsets)))} "
            f"(set timezone under [deadline] in {SETTINGS_FILE} to say which)"
        )
    return local.replace(tzinfo=offsets.pop())


def _offsets(name: str, local: datetime, zones: Sequence[tzinfo]) -> set[timezone]:
    # In the hour that the clocks repeat, only the abbreviation tells the two apart.
    moments = (local.replace(tzinfo=zone, fold=fold) for zone in zones for fold in (0, 1))
    offsets = (moment.utcoffset() for moment in moments if moment.tzname() == name)
    return {timezone(offset) for offset in offsets if offset is not None}


@cache
def _all_zones() -> dict[str, ZoneInfo]:
    return {name: ZoneInfo(name) for name in available_timezones()}
