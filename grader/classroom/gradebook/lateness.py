"""Due dates and late penalties. They are worked out at export, so raw scores never change."""

from __future__ import annotations

import math
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from ...course import Assignment
from ...course.settings import refuse_unknown, require
from ...errors import CourseError
from ..lms.dates import END_OF_DAY, parse_date_or_time, parse_time

LAST_MINUTE = time(23, 59)
# Each field of an assignment's [late] table, with its largest value.
LIMITS = {
    "percent": 100,
    "percent_per_day": 100,
    "max_percent": 100,
    "grace_minutes": 10**6,
    "zero_after_days": 10**4,
    "assume_days": 10**4,
}


@dataclass(frozen=True)
class Timing:
    """What is known of when one student handed in."""

    submitted: str = ""
    marked_late: bool = False
    extension: str = ""


@dataclass(frozen=True)
class LatePolicy:
    """An assignment's due date, and the fields of its [late] table."""

    due: datetime
    percent: float = 0
    percent_per_day: float = 0
    max_percent: float = 100
    grace_minutes: float = 0
    zero_after_days: float | None = None
    assume_days: float | None = None  # for work that is marked late and has no time

    @property
    def has_penalty(self) -> bool:
        """Whether late work can lose anything."""
        return bool(self.share_lost(LIMITS["zero_after_days"] + 1))

    def days_late(self, timing: Timing) -> float:
        """Return the days begun since the deadline, or raise ValueError rather than guess."""
        if timing.submitted:
            # An extension is read only if it matters, since it may not be readable.
            days = self._days_after(self.due, timing.submitted, exact=not timing.extension)
            return days and self._days_after(self.deadline(timing), timing.submitted)
        if not timing.marked_late or self.deadline(timing) > self.due:
            return 0
        if self.assume_days is not None:
            return self.assume_days
        if self.percent_per_day or self.zero_after_days:
            raise ValueError("Marked late, but the download does not say by how much")
        return 1

    def deadline(self, timing: Timing) -> datetime:
        """Return this student's deadline. An extension never brings it forward."""
        if not timing.extension:
            return self.due
        return max(self._in_zone(parse_time(timing.extension)), self.due)

    def _days_after(self, deadline: datetime, submitted: str, exact: bool = True) -> int:
        """Return the days begun between a deadline and a time of handing in.

        With `exact`, raise ValueError for a date alone on which the deadline falls.
        """
        moment = parse_date_or_time(submitted)
        # Never added to the deadline: 9999-12-31 is a common way to say that there is none.
        grace = timedelta(minutes=self.grace_minutes)
        if not isinstance(moment, datetime):
            rest_of_day = datetime.combine(moment, LAST_MINUTE, deadline.tzinfo) - deadline
            if exact and moment == deadline.date() and rest_of_day > grace:
                raise ValueError("Handed in on the day of the deadline, but the hour is not known")
            moment = datetime.combine(moment, LAST_MINUTE)
        return max(math.ceil((self._in_zone(moment) - deadline - grace) / timedelta(1)), 0)

    def share_lost(self, days: float) -> float:
        """Return the share of a mark that is lost for being so many days late."""
        if not days:
            return 0
        if self.zero_after_days is not None and days > self.zero_after_days:
            return 1
        return min(self.percent + self.percent_per_day * days, self.max_percent) / 100

    def _in_zone(self, moment: datetime) -> datetime:
        """Return a time in a form that can be compared with the due date.

        A time with no zone is in the due date's, and a due date with none in this computer's.
        """
        if moment.tzinfo and not self.due.tzinfo:
            try:
                return moment.astimezone().replace(tzinfo=None)
            except (OverflowError, OSError) as error:
                raise ValueError(f"{moment} is too far off for this computer's clock") from error
        return moment if moment.tzinfo else moment.replace(tzinfo=self.due.tzinfo)


Policies = list[tuple[LatePolicy, list[str]]]  # each with the exercises that it governs


def read_policy(assignment: Assignment) -> LatePolicy | None:
    """Return an assignment's late policy, or None if it has no due date."""
    path, settings = assignment.place_of("due"), assignment.settings
    due = settings.get("due")
    if due is None and "late" not in settings:
        return None
    if not isinstance(due, date):
        found = "it is missing" if due is None else f"found {due!r}"
        raise CourseError(
            f"{path}: due: expected a time without quotes, such as 2027-03-01T23:59:00, but {found}"
        )
    if not isinstance(due, datetime):
        due = datetime.combine(due, END_OF_DAY)
    path = assignment.place_of("late")
    table = require(settings, "late", dict, path) if "late" in settings else {}
    refuse_unknown(table, LIMITS, f"{path}: late")
    for name in table:
        if not 0 <= require(table, name, float, f"{path}: late") <= LIMITS[name]:
            raise CourseError(f"{path}: late: {name}: expected 0 to {LIMITS[name]}")
    return LatePolicy(due, **table)
