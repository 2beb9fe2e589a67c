"""Writes what people read from the gradebook: the table, the class page and the reports."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Sequence

from ..disk import write_whole
from ..reports.class_page import Standing, render_class_page
from ..reports.html import Review, render_report
from ..reports.text import points
from ..results import ExerciseResult, Result
from .gradebook import Gradebook, Reading
from .sheets import Dialect, as_text
from .students import Student


def cell(score: float | None) -> str:
    return "" if score is None else points(score)


def report_page(
    title: str,
    label: str,
    reading: Reading,
    results: Iterable[ExerciseResult],
    review: Review | None = None,
) -> bytes:
    notes = [f"This could not be graded. {reading.problem}"] if reading.problem else reading.notes
    return render_report(Result(0, list(results), notes), title, label, review).encode()


def write_report(book: Gradebook, student: Student, title: str, page: bytes) -> None:
    write_whole(book.folder / student.report, page)
    book.note_report(student.report, _report_key(student, title))


def publish(
    book: Gradebook, students: Sequence[Student], explain: Callable[[str], str | None]
) -> None:
    title, exercises = book.get("title"), book.get("exercises")
    header = ["student_id", "name", "status", "score", "max_score", *exercises]
    rows = [
        [as_text(student.id), as_text(student.name), student.status]
        + [*map(cell, [student.score, student.max_score, *map(student.score_of, exercises)])]
        for student in students
    ]
    write_whole(book.folder / "gradebook.csv", Dialect().encode([header, *rows]))
    _refresh_reports(book, students, title)
    standings = [_standing(student) for student in students]
    page = render_class_page(title, exercises, standings, explain, book.get("unmatched", []))
    write_whole(book.folder / "class.html", page.encode())


def _refresh_reports(book: Gradebook, students: Sequence[Student], title: str) -> None:
    """Writes only those that are out of date or lost."""
    keys = book.report_keys()
    for student in students:
        if not (student.record and student.record.reading):
            continue
        current = keys.pop(student.report, None) == _report_key(student, title)
        if current and (book.folder / student.report).exists():
            continue
        stored = book.results(student.record.entry.id)
        results = [stored[name] for name in student.exercises if name in stored]
        review = Review(student.remarks, student.score if student.has_manual_mark else None)
        page = report_page(title, student.label, student.record.reading, results, review)
        write_report(book, student, title, page)
    for file in keys:  # written under an id that a roster has since replaced
        (book.folder / file).unlink(missing_ok=True)


def _report_key(student: Student, title: str) -> str:
    reading = student.record and student.record.reading
    shown = (title, student.label, reading, student.marks, student.remarks)
    return hashlib.sha256(repr(shown).encode()).hexdigest()


def _standing(student: Student) -> Standing:
    marks = student.marks
    return Standing(
        student.label,
        student.report if student.record and student.record.reading else None,
        student.status,
        student.score,
        [student.score_of(name) for name in student.exercises],
        {name: mark.status for name, mark in marks.items() if mark.status != "error"},
        [(name, mistake) for name, mark in marks.items() for mistake in mark.mistakes],
        student.attention,
    )
