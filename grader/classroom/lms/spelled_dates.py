"""Reads a date whose month is spelt out in any language, such as "Montag, 1. März 2027, 18:30".

The names are those of the Unicode CLDR, by way of Babel.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cache

# Tried first, since it takes a second or two to load every language.
COMMON_LANGUAGES = (
    *("en", "de", "de_AT", "fr", "es", "pt", "it", "nl", "ca", "gl", "sv", "da", "nb", "fi"),
    *("pl", "cs", "hr", "hu", "ro", "ru", "uk", "el", "tr", "ar", "he", "id", "vi"),
)
EAST_ASIAN_LANGUAGES = ("ja", "zh", "ko")  # these number their months

_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_CLOCK = re.compile(r"(?<![\d.])(\d{1,2})(?:[:.]| ?h ?)(\d\d)(?::(\d\d))?(?!\d)")
_EAST_ASIAN_DATE = re.compile(r"(20\d\d)\s*[年년]\s*(\d\d?)\s*[月월]\s*(\d\d?)\s*[日일]")
_ZONE = re.compile(r"\b[A-Z]{3,5}\b")


@dataclass(frozen=True)
class _Language:
    """The words for months, weekdays and halves of the day in one language."""

    months: dict[str, int]
    month_pattern: re.Pattern[str]
    weekdays: dict[int, str]
    am: tuple[str, ...]
    pm: tuple[str, ...]


def read_spelled(text: str) -> date | datetime | None:
    """Return the one time that the text can mean, or None. Other words around it are ignored."""
    if not _YEAR.search(text) or _ZONE.search(text):
        return None
    text = _fold(text)
    if _EAST_ASIAN_DATE.search(text):
        return _only(_meanings(text, EAST_ASIAN_LANGUAGES))
    return _only(_meanings(text, COMMON_LANGUAGES) or _meanings(text, _all_languages()))


def _only(moments: set[date | datetime]) -> date | datetime | None:
    return moments.pop() if len(moments) == 1 else None


def _meanings(text: str, codes: Iterable[str]) -> set[date | datetime]:
    """Return what the text means in these languages.

    A month's name may mean two months in two languages. Then the weekday's name decides.
    """
    moments = set()
    languages = [_language(code) for code in codes]
    periods = languages if _EAST_ASIAN_DATE.search(text) else []
    for language in languages:
        if moment := _read(text, language, periods or [language]):
            if language.weekdays[moment.weekday()] in text:
                return {moment}
            moments.add(moment)
    return moments


def _read(text: str, language: _Language, periods: list[_Language]) -> date | datetime | None:
    """Return the text's time in one language. The words for AM and PM are those of `periods`."""
    clock = next(reversed(list(_CLOCK.finditer(text))), None)
    rest = f"{text[: clock.start()]} {text[clock.end() :]}" if clock else text
    try:
        day = _read_date(rest, language)
        return datetime.combine(day, _read_clock(clock, periods)) if day and clock else day
    except (ValueError, OverflowError):  # there is no such day or hour
        return None


def _read_date(text: str, language: _Language) -> date | None:
    if found := _EAST_ASIAN_DATE.search(text):
        has_other_numbers = re.search(r"\d", text.replace(found[0], ""))
        return None if has_other_numbers else date(*map(int, found.groups()))
    # The longest, since a short weekday can look like a short month, as "mar." does in Spanish.
    name = max(language.month_pattern.findall(text), key=len, default=None)
    year = _YEAR.search(text)
    if not (name and year):
        return None
    days = re.findall(r"\d+", text.replace(name, " ", 1).replace(year[0], " ", 1))
    return date(int(year[0]), language.months[name], int(days[0])) if len(days) == 1 else None


def _read_clock(clock: re.Match[str], languages: list[_Language]) -> time:
    hour, minute, second = (int(part or 0) for part in clock.groups())
    before, after = clock.string[: clock.start()], clock.string[clock.end() :]

    def has(words: Iterable[str]) -> bool:
        either = "|".join(map(re.escape, words))
        return bool(
            re.match(rf"\s*({either})(?!\w)", after) or re.search(rf"\b({either})\s*$", before)
        )

    if hour < 12 and has(word for each in languages for word in each.pm):
        hour += 12
    elif hour == 12 and has(word for each in languages for word in each.am):
        hour = 0
    return time(hour, minute, second)


@cache
def _language(code: str) -> _Language:
    from babel import Locale

    locale = Locale.parse(code)
    months = {
        _fold(name).rstrip("."): number
        for context in ("format", "stand-alone")
        for width in ("abbreviated", "wide")
        for number, name in locale.months[context][width].items()
        if not name.rstrip(".").isdigit()
    }
    either = "|".join(map(re.escape, sorted(months, key=len, reverse=True)))
    periods = locale.day_periods["format"]["abbreviated"]
    am, pm = ((half, f"{half[0]}.m.", _fold(periods.get(half, half))) for half in ("am", "pm"))
    weekdays = {day: _fold(name) for day, name in locale.days["format"]["wide"].items()}
    return _Language(months, re.compile(rf"(?<!\w)(?:{either})(?!\w)"), weekdays, am, pm)


@cache
def _all_languages() -> list[str]:
    from babel.localedata import locale_identifiers

    return sorted(code for code in locale_identifiers() if "_" not in code and code != "root")


def _fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
