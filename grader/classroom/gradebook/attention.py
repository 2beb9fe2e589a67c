"""The reasons for which an instructor should look at a student's work."""

from __future__ import annotations

from collections import defaultdict

from ...reports.text import points
from .students import Student


def reasons_to_look(student: Student) -> list[str]:
    """Return a sentence for each. A total set by hand, for the work as it stands, settles it."""
    status, record = student.status, student.record
    reasons = _errors(student) if status == "error" else []
    if doubts := _doubts(student):
        reasons += doubts
    elif status == "excused" or student.manual("score") is not None:
        return [] if record else student.flags
    reasons += student.flags
    if not record:
        return reasons if status == "manual" else [*reasons, "Nothing is in the download."]
    reasons += record.entry.flags
    if not record.present:
        reasons.append("Not in the latest download. The earlier result is kept.")
    if status == "pending":
        reasons.append("Not graded yet.")
    if record.intake:
        reasons += record.intake.flags
        reasons += [record.intake.problem] if status == "ungradable" else []
    marks = student.marks
    settled = {
        n for n, mark in marks.items() if mark.status == "unmarked" and student.is_by_hand(n)
    }
    reasons += [flag for name, mark in marks.items() if name not in settled for flag in mark.flags]
    untouched = {mark.status for mark in marks.values()} == {"not_started"}
    if untouched and not any(map(student.is_by_hand, marks)):
        reasons.append("No exercise was started. It may be the wrong file.")
    return list(dict.fromkeys(reasons))


def _doubts(student: Student) -> list[str]:
    """Return a sentence for each way in which events have overtaken a manual change."""
    outdated = {key[0] for key, change in student.changes.items() if student.is_outdated(change)}
    doubts = []
    if outdated & {"score", "items"}:
        doubts.append("The submission changed after it was marked by hand.")
    elif "comment" in outdated:
        doubts.append("The submission changed after it was commented on.")
    for name in student.by_hand:
        change, now = student.changes.get(("score", name)), student.maximum(name)
        if not change:
            if student.score_of(name) is None:
                doubts.append(f"The rubric items given for {name} no longer make a mark.")
            continue
        given = f"The manual mark of {points(float(change.value or 0))} for {name or 'the total'}"
        if student.hand_mark(name) is None:
            doubts.append(f"{given} is above the maximum, now {points(now)}. Give it again.")
        elif change.max_score is not None and change.max_score != now:
            doubts.append(f"{given} was out of {points(change.max_score)}, not {points(now)}.")
    return doubts


def _errors(student: Student) -> list[str]:
    """Return a sentence for each cause that left exercises without a mark."""
    exercises = defaultdict(list)
    for name, mark in student.marks.items():
        if mark.status == "error" and student.score_of(name) is None:
            exercises[mark.error_cause.rstrip(".")].append(name)
    sentences = []
    for cause, (first, *others) in exercises.items():
        names = f"{first} and {len(others)} more" if others else first
        sentences.append(f"No mark for {names}: {cause}.")
    return [*sentences, "The next run tries again."]
