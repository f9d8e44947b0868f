"""Reads the times that an LMS or a spreadsheet writes, in the languages that they write them in."""

import re
import unicodedata
from datetime import UTC, datetime, tzinfo
from functools import cache

_LANGUAGES = "en de fr es it pt nl ca gl sv da nb fi pl cs sk hu ro tr el ru uk he ar id"
_CLOCK = re.compile(
    r"(?<![\d:.])(?P<hour>\d\d?)(?::|h|)(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?|uhr|h)? ?(?:(?P<utc>z|utc|gmt)? ?(?P<offset>[+-]\d\d:?\d\d)?)$"
)
_NUMERIC_DATE = re.compile(r"(\d{1,4})\D{1,3}(\d\d?)\D{1,3}(\d{1,4})")


def read_time(text: str) -> datetime:
    """Naive unless the text names its offset. The ValueError says what is wrong with the text."""
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    clock = _CLOCK.search(plain)
    date = _date(plain[: clock.start()]) if clock else None
    if not (clock and date):
        raise ValueError("is not a date with a time of day")
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    zone: tzinfo | None = UTC if clock["utc"] else None
    try:
        if clock["offset"]:
            zone = datetime.strptime(clock["offset"], "%z").tzinfo
        moment = datetime(*date, hour, int(clock["minute"]), int(clock["second"] or 0), tzinfo=zone)
    except ValueError:
        raise ValueError("is not a date and time that exists") from None
    if not 1970 < moment.year < 3000:
        raise ValueError("has no year of four digits")
    return moment


def in_utc(moment: datetime, zone: tzinfo | None) -> datetime:
    """An hour that the clocks repeat is read as its first, which is in the student's favour."""
    return with_zone(moment, zone).astimezone(UTC)


def with_zone(moment: datetime, zone: tzinfo | None) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=zone or UTC)


def _date(text: str) -> tuple[int, int, int] | None:
    numbers = re.findall(r"\d+", text)
    if len(numbers) == 2:
        day, year = sorted(numbers, key=len)
        month = _month(re.findall(r"[^\W\d]+", text))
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


def _month(words: list[str]) -> int | None:
    for languages in ("en", _LANGUAGES):
        # Whole names come first: "mar." is also a Tuesday.
        for width in ("wide", "abbreviated"):
            names = _month_names(languages, width)
            found = [names[word] for word in words if word in names]
            if found and (languages != "en" or width == "wide" or len(words) == 1):
                return found[-1]
    return None


@cache
def _month_names(languages: str, width: str) -> dict[str, int]:
    from babel import Locale

    return {
        name.casefold().split()[-1].split("’")[-1].rstrip("."): number
        for language in reversed(languages.split())
        for context in ("format", "stand-alone")
        for number, name in Locale.parse(language).months[context][width].items()
    }
