"""Final marks: each student's score after lateness, from what the gradebook stores."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..reports.text import points
from .gradebook import Gradebook
from .lateness import Policies, Timing
from .selection import stored_policies
from .students import Student


@dataclass
class Final:
    """The mark that is uploaded for a student, and how it follows from `student.score`."""

    student: Student
    score: float | None
    days_late: float = 0
    penalty: float = 0  # in points
    reason: str = ""  # why there is no score
    submitted: str = ""  # when the work came, if that is known
    extension: str = ""  # this student's own deadline, if they have one
    marked_late: bool = False  # by the LMS
    untimed: bool = False  # there is a deadline, and nothing says whether it was met

    @property
    def comment(self) -> str:
        late = [f"Late penalty: {points(self.penalty)} points."] if self.penalty else []
        return " ".join([*self.student.remarks, *late])


def final_marks(book: Gradebook, students: Sequence[Student]) -> list[Final]:
    """Return these students' final marks, in order. The working folder plays no part."""
    policies, times = stored_policies(book), book.get("sheet_times", {})
    return [_final_mark(student, policies, times.get(student.id, "")) for student in students]


def _final_mark(student: Student, policies: Policies, sheet_time: str) -> Final:
    """A total that was set by hand is final, and takes no penalty."""
    entry = student.record.entry if student.record else None
    downloaded = entry.submitted if entry else ""
    timing = Timing(
        str(student.manual("submitted") or downloaded or sheet_time or student.submitted),
        bool(entry and entry.marked_late),
        str(student.manual("extension") or ""),
    )
    final = Final(student, student.score)
    final.submitted, final.extension = timing.submitted, timing.extension
    final.marked_late = timing.marked_late
    if student.score is None:
        final.reason = student.status
    if student.score is None or student.manual("score") is not None or not entry:
        return final
    for policy, exercises in policies:
        try:
            days = policy.days_late(timing)
        except ValueError as error:
            if not policy.share_lost(10**6):
                continue
            final.score, final.reason = None, f"{error}. See `grade override --submitted`."
            return final
        earned = sum(student.score_of(name) or 0 for name in exercises if name in student.exercises)
        final.days_late = max(final.days_late, days)
        final.penalty = round(final.penalty + earned * policy.share_lost(days), 2)
        final.untimed = not timing.submitted and entry.layout != "canvas"
    final.score = round(student.score - final.penalty, 2)
    return final
