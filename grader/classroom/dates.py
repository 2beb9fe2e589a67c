"""Reads times as people and learning platforms write them."""

from __future__ import annotations

import re
import warnings
from datetime import datetime

from dateutil import parser


def parse_time(text: str) -> datetime:
    """A date alone means the end of that day. Raises ValueError where it would have to guess."""
    iso = bool(re.match(r"\s*\d{4}\D", text))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", parser.UnknownTimezoneWarning)
            # The defaults differ too, so a missing year, month or day shows as two readings.
            first, second = (
                parser.parse(text, default=datetime(year, n, n), dayfirst=n > 1 and not iso)
                for year, n in ((2000, 1), (2004, 3))
            )
            timed = parser.parse(text, default=datetime(2000, 1, 1, 12)).hour == first.hour
    except (ValueError, OverflowError, parser.UnknownTimezoneWarning):
        raise ValueError(f"{text!r} is not a time. Write it like 2027-03-01 18:30") from None
    if first != second:
        raise ValueError(f"{text!r} can be read in two ways. Write it like 2027-03-01 18:30")
    return first if timed else first.replace(hour=23, minute=59, second=59)
