"""Reads times as people and learning platforms write them, and refuses to guess."""

from __future__ import annotations

import re
import unicodedata
import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time

from dateutil import parser

from .spelled_dates import read_spelled

END_OF_DAY = time(23, 59, 59)
NEAR_YEARS = 3  # a year of two digits is at most this far from the present one
MAX_LENGTH = 200  # characters. A longer text is no time, and would be slow to search
ORDERS = ("ymd", "dmy", "mdy")

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?(?:[+-]\d\d:\d\d)?)?")
_NUMERIC = re.compile(r"(?<![\d:.])(\d{1,4})([./-]) ?(\d{1,2})\2 ?(\d{1,4})(?![\d:])")
# dateutil reads GMT+2 as POSIX does, two hours west. People mean two hours east.
_NAMED_OFFSET = re.compile(
    r"(?P<clock>\d(?:\s*[AP]M|:\d\d(?:\.\d+)?(?:\s*[AP]M)?))[\s,]*\(?(?![AP]M)[A-Z]{1,5}\s*"
    r"(?P<sign>[+-])\s*(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?\)?(?:\s*\(.*\))?",
    re.IGNORECASE,
)


def parse_time(text: str) -> datetime:
    """Return the time that the text gives. A date alone means the end of that day.

    Raises ValueError where it would have to guess.
    """
    moment = parse_date_or_time(text)
    return moment if isinstance(moment, datetime) else datetime.combine(moment, END_OF_DAY)


def parse_date_or_time(text: str) -> date | datetime:
    """Return the time that the text gives, as `parse_time` does, but a date alone stays a date."""
    found = set(_meanings(text).values())
    if len(found) != 1:
        fault = "can be read in two ways" if found else "is not a time"
        raise ValueError(f"{text!r} {fault}. Write it like 2027-03-01 18:30")
    return found.pop()


def to_iso(moment: date | datetime) -> str:
    """Return a date or a time in ISO form, with a space before the hour."""
    return moment.isoformat(" ") if isinstance(moment, datetime) else moment.isoformat()


def column_to_iso(cells: Sequence[str]) -> list[str]:
    """Return a column's times in ISO form, and as they are those that cannot be read.

    One cell such as 3/14/2027 settles the order of day and month for all.
    """
    meanings = {cell: _meanings(cell) for cell in set(cells) if cell}
    orders = set(ORDERS).intersection(*filter(None, meanings.values()))
    texts = {}
    for cell, found in meanings.items():
        moments = {found[order] for order in found if order in orders or not orders}
        texts[cell] = to_iso(moments.pop()) if len(moments) == 1 else cell
    return [texts.get(cell, cell) for cell in cells]


def _meanings(text: str) -> dict[str, date | datetime]:
    """Return what the text means under each order of year, month and day that it allows."""
    if len(text) > MAX_LENGTH:
        return {}
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-").strip()
    if _ISO.fullmatch(text):
        with suppress(ValueError):
            kind = datetime if ":" in text else date
            return dict.fromkeys(ORDERS, kind.fromisoformat(text))
    text = _NAMED_OFFSET.sub(_plain_offset, text)
    if not (numeric := _NUMERIC.search(text)):
        moment = _read_english(text) or read_spelled(text)
        return dict.fromkeys(ORDERS, moment) if moment else {}
    meanings = {}
    for order in ORDERS:
        parts = dict(zip(order, numeric.group(1, 3, 4), strict=True))
        year = int(parts["y"]) + (2000 if len(parts["y"]) == 2 else 0)
        if len(parts["y"]) == 4 or _is_near(year):
            day = f"{year}-{parts['m']:0>2}-{parts['d']:0>2}"
            with suppress(ValueError):
                date.fromisoformat(day)
                if moment := _read_english(text.replace(numeric[0], day, 1)):
                    meanings[order] = moment
    if len(numeric[1]) == 4 and meanings:  # this says nothing of the order in other cells
        return dict.fromkeys(ORDERS, meanings["ymd"])
    return meanings


def _plain_offset(found: re.Match[str]) -> str:
    return f"{found['clock']} {found['sign']}{found['hours']:0>2}:{found['minutes'] or '00'}"


def _read_english(text: str) -> date | datetime | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", parser.UnknownTimezoneWarning)
            # The defaults differ, so that whatever the text leaves out shows as a difference.
            first = parser.parse(text, default=datetime(2000, 1, 1))
            second = parser.parse(text, default=datetime(2004, 3, 3, 12))
        first.utcoffset()  # raises for an offset of a day or more
    except (ValueError, ArithmeticError, parser.UnknownTimezoneWarning):
        return None
    if first.date() != second.date() or not (str(first.year) in text or _is_near(first.year)):
        return None
    return first if first == second else first.date()


def _is_near(year: int) -> bool:
    return abs(year - date.today().year) <= NEAR_YEARS
