"""What the words in a date mean, from the Unicode locale data that Babel carries."""

import re
import unicodedata
from collections import defaultdict
from datetime import time
from functools import cache

# Not all of Babel's 300: they take seconds to load, and in some "de" or "mai" is another month.
_LANGUAGES = (
    "en de fr fr_CA es it pt nl ca gl sv da nb fi pl cs sk hu ro tr el ru uk he ar id "
    "cy hr hi ja ko zh zh_Hant"
)
# Chinese and Japanese put no space between words, so each of their characters counts as one.
_WORD = re.compile(r"[\u3400-\u9fff]|[^\u3400-\u9fff\s\d.,،()/:'’@+_-]+")
_WIDTHS = ("wide", "abbreviated")


def plain(text: str) -> str:
    visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", visible).casefold().split())


def words_of(text: str) -> str:
    return " ".join(_WORD.findall(plain(text)))


def month_in(text: str) -> int | None:
    """By the language that knows most of its words. Raises ValueError if two such disagree."""
    words = words_of(text).split()
    found = defaultdict(set)
    for language in _LANGUAGES.split():
        names = _months_and_weekdays(language)
        # The last one counts: "mar." is also a Tuesday, which comes first.
        if months := [names[word] for word in words if names.get(word)]:
            known = sum(word in names for word in words)
            if known == len(words) and language == "en":
                return months[-1]  # without waiting for the other languages to load
            found[known].add(months[-1])
    if found and len(found[max(found)]) > 1:
        raise ValueError("names a month that differs from language to language")
    return min(found[max(found)]) if found else None


@cache
def _months_and_weekdays(language: str) -> dict[str, int]:
    """By the last word of each name, as of Catalan's "de març". A weekday has 0."""
    from babel import Locale

    locale = Locale.parse(language)
    return {
        words_of(name).rpartition(" ")[2]: number if is_month else 0
        for is_month, names in ((False, locale.days), (True, locale.months))
        for context in ("format", "stand-alone")
        for width in _WIDTHS
        for number, name in names[context][width].items()
        if not re.search(r"\d", name)
    }


@cache
def times_of_day() -> dict[str, set[int]]:
    """The hours that each word for morning, pm and their like stands for."""
    from babel import Locale
    from babel.dates import get_period_id

    hours = defaultdict(set)
    for locale in map(Locale.parse, _LANGUAGES.split()):
        for hour in range(24):
            own = get_period_id(time(hour, 30), locale=locale)
            for period in ("am" if hour < 12 else "pm", own):
                for width in _WIDTHS:
                    if name := locale.day_periods["format"][width].get(period):
                        hours[words_of(name)].add(hour)
    return dict(hours)
