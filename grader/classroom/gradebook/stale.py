"""Removes exported files once they no longer say what the gradebook says."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence

from .book import Gradebook
from .enrolment import load_students
from .finals import FinalMark, final_marks
from .students import Student

UPLOAD, FINAL, FEEDBACK = EXPORTS = ("upload.csv", "final.csv", "feedback.zip")


def withdraw_stale_exports(book: Gradebook, students: Sequence[Student] | None = None) -> list[str]:
    """Delete the exports if a mark or a comment has changed since, and return their names.

    Call it after every change to the gradebook. It costs nothing while there are no exports.
    `students` is the whole class as it now stands, if the caller has loaded it.
    """
    if not any((book.folder / name).exists() for name in EXPORTS):
        return []
    finals = final_marks(book, load_students(book) if students is None else students)
    return [] if book.get("exported") == _digest(finals) else withdraw_exports(book)


def withdraw_exports(book: Gradebook) -> list[str]:
    """Delete the exports, and return the names of those that there were."""
    found = [name for name in EXPORTS if (book.folder / name).exists()]
    for name in found:
        (book.folder / name).unlink(missing_ok=True)
    return found


def note_export(book: Gradebook, finals: Sequence[FinalMark]) -> None:
    """Record the marks that are about to be exported."""
    book.set(exported=_digest(finals))


def _digest(finals: Sequence[FinalMark]) -> str:
    return hashlib.sha256(ascii([_shown(final) for final in finals]).encode()).hexdigest()


def _shown(final: FinalMark) -> tuple[object, ...]:
    """Return all that the exports say of a student."""
    student = final.student
    return (
        (student.id, student.name, student.status, student.max_score, student.marks),
        (final.score, final.uploaded, final.comment),
        (final.submitted, final.extension, final.days_late, final.penalty),
        student.digest,
    )
