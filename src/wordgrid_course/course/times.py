"""Reads the times that an LMS or a spreadsheet writes, in the languages that they write them in."""

import re
from datetime import UTC, datetime, tzinfo

from .date_words import month_in, plain, times_of_day, words_of

# As in 23:10:05, 23.10, 23 h 10, 11시 10분, and a file name's 1110 PM.
_CLOCK = re.compile(
    r"(?<![\d:.])(?P<hour>\d\d?)(?:[:.]| ?[h時时시] ?|)(?P<minute>\d\d)"
    r"(?:[:.](?P<second>\d\d)(?:[.,]\d+)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?|uhr|h|[分분])?(?P<words>[^\d+-]{0,30}?)"
    r" ?(?P<utc>z|utc|gmt)? ?(?P<offset>[+-]\d\d(?::?\d\d)?)?$"
)
_NUMERIC_DATE = re.compile(r"(\d{1,4})\D{1,3}(\d\d?)\D{1,3}(\d{1,4})")
_LONGEST = 200


def read_time(text: str) -> datetime:
    """Naive unless the text names its offset. The ValueError says what is wrong with the text."""
    text = plain(text) if len(text) <= _LONGEST else ""
    clock = _CLOCK.search(text)
    before = re.sub(r"(?<=\d)t$", "", text[: clock.start()]) if clock else ""
    date = _date(before)
    if not (clock and date):
        raise ValueError("is not a date with a time of day")
    hour = _hour(clock, words_of(re.split(r"\d", before)[-1]))
    zone: tzinfo | None = UTC if clock["utc"] else None
    try:
        if clock["offset"]:
            zone = datetime.strptime(clock["offset"].ljust(5, "0"), "%z").tzinfo
        moment = datetime(*date, hour, int(clock["minute"]), int(clock["second"] or 0), tzinfo=zone)
    except ValueError:
        raise ValueError("is not a date and time that exists") from None
    if not 1970 < moment.year < 2400:  # Thailand's calendar is past 2500.
        raise ValueError("has no Gregorian year of four digits")
    return moment


def in_utc(moment: datetime, zone: tzinfo | None) -> datetime:
    """An hour that the clocks repeat is read as its first, which is in the student's favour."""
    return with_zone(moment, zone).astimezone(UTC)


def with_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=zone or UTC)


def _hour(clock: re.Match[str], before: str) -> int:
    """The word for the time of day may stand before the clock, as in Korean, or after it."""
    hour, after = int(clock["hour"]), words_of(clock["words"])
    if after and after not in times_of_day():
        raise ValueError(f"ends in {clock['words'].strip()!r}, which is not understood")
    if clock["half"]:
        return hour % 12 + 12 * (clock["half"] == "p")
    if hour > 12 or not (before or after):
        return hour
    names = [name for name in times_of_day() if f" {after or before}".endswith(f" {name}")]
    if not names:
        return hour
    # People stretch "evening" and its like, so the nearer of the two hours is taken.
    meant = times_of_day()[max(names, key=len)]
    return min(
        (hour % 12, hour % 12 + 12),
        key=lambda option: min(min((option - h) % 24, (h - option) % 24) for h in meant),
    )


def _date(text: str) -> tuple[int, int, int] | None:
    numbers = re.findall(r"\d+", text)
    if len(numbers) == 2:
        day, year = sorted(numbers, key=len)
        month = month_in(text)
        return (int(year), month, int(day)) if month else None
    match = _NUMERIC_DATE.search(text)
    if len(numbers) != 3 or not match:
        return None
    first, second, third = map(int, match.groups())
    if len(match[1]) == 4:
        return first, second, third
    if first > 12 or first == second or "." in match[0]:
        return third, second, first
    if second > 12:
        return third, first, second
    raise ValueError("could have the day or the month first")
