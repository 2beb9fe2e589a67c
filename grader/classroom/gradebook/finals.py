"""Final marks: each student's score after lateness, from what the gradebook stores."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ...reports.text import points
from .book import Gradebook
from .lateness import LatePolicy, Policies, Timing
from .selection import stored_policies
from .students import Student


@dataclass
class FinalMark:
    """The mark that is uploaded for a student, and how it follows from `student.score`."""

    student: Student
    score: float | None
    days_late: float = 0
    days_unpenalised: float = 0  # late, but with no mark yet or with a total set by hand
    penalty: float = 0  # in points
    reason: str = ""  # why there is no score
    submitted: str = ""  # when the work came, if that is known
    extension: str = ""  # this student's own deadline, if they have one
    marked_late: bool = False  # by the LMS
    untimed: bool = False  # there is a deadline, and nothing says whether it was met
    scaled_to: float | None = None  # the LMS's maximum, if the last upload was converted to it

    @property
    def uploaded(self) -> float | None:
        """The score as the LMS gets it, in hundredths and never above its maximum."""
        ours = self.student.max_score
        if self.score is None:
            return None
        if self.scaled_to is None or not ours:
            return min(round(self.score, 2), _round_down(ours))
        return min(round(self.score * self.scaled_to / ours, 2), _round_down(self.scaled_to))

    @property
    def comment(self) -> str:
        """The markers' remarks and the late penalty, as the student reads them."""
        unit = "point" if self.penalty == 1 else "points"
        late = [f"Late penalty: {points(self.penalty)} {unit}."] if self.penalty else []
        return " ".join([*self.student.remarks, *late])


def final_marks(book: Gradebook, students: Sequence[Student]) -> list[FinalMark]:
    """Return these students' final marks, in order. The working folder plays no part."""
    policies, times = stored_policies(book), book.get("sheet_times", {})
    finals = [_final_mark(each, policies, _timing(each, times.get(each.id))) for each in students]
    scaled_to = book.get("uploaded_maximum")
    for final in finals:
        final.scaled_to = scaled_to
    return finals


def _timing(student: Student, sheet: Mapping[str, str] | None) -> Timing:
    """Gather the times. `sheet` holds those of the sheet that was last exported to."""
    record, person, sheet = student.record, student.person, sheet or {}
    is_current = record and sheet.get("digest") == record.digest
    sources = (
        student.manual("submitted"),
        record and record.entry.submitted,
        is_current and sheet["submitted"],
        student.submitted,
    )
    # Either sheet may be the older one. In ISO form, the later time sorts last.
    granted = max(sheet.get("extension", ""), person.extension if person else "")
    return Timing(
        str(next(filter(None, sources), "")),
        bool(record and record.entry.marked_late),
        str(student.manual("extension") or granted),
    )


def _final_mark(student: Student, policies: Policies, timing: Timing) -> FinalMark:
    """Return a student's mark after lateness. A total set by hand takes no penalty."""
    final = FinalMark(student, student.score, submitted=timing.submitted)
    final.marked_late = timing.marked_late
    if student.manual("extension") or any(_is_extended(each, timing) for each, _ in policies):
        final.extension = timing.extension
    if student.score is None:
        final.reason = _why_no_score(student)
    if student.score is None or student.manual("score") is not None or not student.record:
        with suppress(ValueError):
            delays = (policy.days_late(timing) for policy, _ in policies if student.record)
            final.days_unpenalised = max(delays, default=0)
        return final
    for policy, exercises in policies:
        try:
            days = policy.days_late(timing)
        except ValueError as error:
            if policy.has_penalty:
                advice = "Give the time with `grade override --submitted` or `--extension`."
                final.score, final.reason = None, f"{error}. {advice}"
                return final
            continue
        earned = sum(student.score_of(name) or 0 for name in exercises if name in student.exercises)
        final.days_late = max(final.days_late, days)
        final.penalty = round(final.penalty + earned * policy.share_lost(days), 2)
        final.untimed = not timing.submitted and student.record.layout != "canvas"
    final.score = max(round(student.score - final.penalty, 2), 0)
    return final


def _is_extended(policy: LatePolicy, timing: Timing) -> bool:
    """Return whether a student's own deadline is later than the class's.

    Moodle's worksheet may give everyone a due date, which for most is the class's own.
    """
    try:
        return policy.deadline(timing) > policy.due
    except ValueError:
        return True


def _why_no_score(student: Student) -> str:
    if student.status != "unmarked":
        return student.status
    waiting = [name for name in student.exercises if student.score_of(name) is None]
    return f"unmarked: a person must mark {', '.join(waiting) or 'the total'}"


def _round_down(maximum: float) -> float:
    return math.floor(round(maximum * 100, 6)) / 100
