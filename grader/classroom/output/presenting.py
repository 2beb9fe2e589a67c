"""Turns the gradebook's students into what the pages show."""

from __future__ import annotations

from collections.abc import Iterable

from ...reports.class_page import Overview, PartStanding, SimilarPair, Standing, natural_order
from ...reports.html import Part, Review
from ...reports.text import points
from ..gradebook.attention import reasons_to_look
from ..gradebook.book import Gradebook
from ..gradebook.finals import FinalMark
from ..gradebook.students import Student


def has_report(student: Student) -> bool:
    """Return whether there is anything to tell a student."""
    return bool(student.changes or (student.record and student.record.intake))


def overview_of(
    book: Gradebook, exercises: dict[str, float], standings: Iterable[Standing]
) -> Overview:
    """Return all that the class page shows."""
    students = sorted(standings, key=lambda each: natural_order(each.id))
    mistakes, unmatched = book.get("mistakes", {}), book.get("unmatched", [])
    similar = [SimilarPair(**each) for each in book.get("similar", [])]
    return Overview(book.get("title", ""), exercises, students, mistakes, unmatched, similar)


def prompts_of(book: Gradebook) -> dict[str, str]:
    """Return each question's stored prompt, by its name."""
    return book.get("prompts", {})


def review_of(final: FinalMark, prompts: dict[str, str]) -> Review:
    """Return a student's marks and comments. The caller adds each part's result."""
    student = final.student
    parts = [
        Part(
            name,
            status,
            student.score_of(name),
            maximum,
            prompt=prompts.get(name, ""),
            items=[(item.text, item.points) for item in student.items(name)],
            comment=student.comment(name),
        )
        for name, maximum in student.exercises.items()
        if (status := status_of(student, name) or ("unmarked" if student.comment(name) else ""))
    ]
    return Review(
        final.score,
        student.max_score,
        parts,
        student.status,
        student.by_hand == [""] and final.score is not None,
        student.comment(),
        student.score,
        final.penalty,
        lateness_of(final),
        final.submitted,
        final.extension,
        (final.uploaded, final.scaled_to) if final.scaled_to else None,
    )


def status_of(student: Student, name: str) -> str:
    """Return the status of one exercise or question, or "" if there is nothing to mark."""
    if student.is_by_hand(name):
        return "unmarked" if student.hand_mark(name) is None else "manual"
    if not student.record:
        return ""
    if student.is_written(name):
        return "" if student.is_by_hand("") or student.manual("excused") else "unmarked"
    return student.record.marks[name].status if name in student.record.marks else ""


def lateness_of(final: FinalMark) -> str:
    """Return how late the work was in a few words, or "" if it was on time."""
    if days := final.days_late or final.days_unpenalised:
        return f"{points(days)} {'day' if days == 1 else 'days'} late"
    return "marked late" if final.marked_late and not final.extension else ""


def standing_of(final: FinalMark) -> Standing:
    """Return a student's row of the class page."""
    student, parts = final.student, {}
    marks = student.marks
    for name in student.exercises:
        score, status, mark = student.score_of(name), status_of(student, name), marks.get(name)
        checks = (mark.status, mark.mistakes, mark.behaviour) if mark else ("", [], "")
        if checks[0] == "unmarked":  # the checks left it to a person, and gave no verdict
            checks = ("", [], "")
        parts[name] = PartStanding(score, status, *checks)
    is_held_back = final.score is None and student.score is not None  # its lateness is unknown
    attention = reasons_to_look(student)
    return Standing(
        student.id,
        student.name,
        student.report if has_report(student) else None,
        student.status,
        student.score,
        parts,
        [*attention, final.reason] if is_held_back else attention,
        final.score,
        lateness_of(final),
        final.extension,
        [student.comment(name) for field, name in student.changes if field == "comment"],
    )
