"""Writes what people read from the gradebook: the tables, the class page and the reports."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

from ..disk import write_whole
from ..reports.class_page import Standing, render_class_page
from ..reports.html import Review, render_report
from ..reports.text import points
from ..results import Result
from . import database
from .gradebook import Gradebook
from .sheets import Dialect, as_text
from .students import Student, load_students

PUBLISHING_TIMEOUT = 600  # seconds to wait for another command to finish writing the pages


def cell(score: float | None) -> str:
    return "" if score is None else points(score)


def publish(book: Gradebook, explain: Callable[[str], str | None]) -> None:
    """Bring every table and page up to date.

    Commands take turns, and each reads the gradebook in its turn, so the last to write is right.
    """
    busy = f"Another grade command is still writing the pages in {book.folder}."
    with database.lock(book.folder / ".publish.lock", PUBLISHING_TIMEOUT, busy):
        students = load_students(book)
        title, exercises = book.get("title"), book.get("exercises")
        write_whole(book.folder / database.TABLE, _marks_table(students, exercises))
        write_whole(book.folder / "history.csv", _history_table(book))
        _remove_other_reports(book, write_reports(book, students))
        standings = [_standing(student) for student in students]
        page = render_class_page(title, exercises, standings, explain, book.get("unmatched", []))
        write_whole(book.folder / "class.html", page.encode())


def write_reports(book: Gradebook, students: Sequence[Student]) -> list[str]:
    """Write those of these students' reports that are out of date, and return the paths of all."""
    title, paths = book.get("title"), []
    for student in filter(_has_report, students):
        paths.append(student.report)
        reading = student.record and student.record.reading
        shown = (title, student.label, reading, student.marks, student.remarks)
        # The file itself says what it shows, so no crash or second writer can hide a stale one.
        key = f"<!-- {hashlib.sha256(ascii(shown).encode()).hexdigest()} -->\n".encode()
        if not _ends_with(book.folder / student.report, key):
            write_whole(book.folder / student.report, _report(book, student, title) + key)
    return paths


def _has_report(student: Student) -> bool:
    return bool(student.remarks or (student.record and student.record.reading))


def _report(book: Gradebook, student: Student, title: str) -> bytes:
    result = Result(0, [], ["Nothing was handed in."])
    if student.record and (reading := student.record.reading):
        stored = book.results(student.record.entry.id)
        problem = [f"This could not be graded. {reading.problem}"] if reading.problem else []
        results = [stored[name] for name in student.exercises if name in stored]
        result = Result(0, results, problem or reading.notes)
    review = Review(student.remarks, student.score if student.has_manual_mark else None)
    return render_report(result, title, student.label, review).encode()


def _ends_with(path: Path, ending: bytes) -> bool:
    try:
        with path.open("rb") as file:
            file.seek(-len(ending), 2)
            return file.read() == ending
    except OSError:
        return False


def _remove_other_reports(book: Gradebook, current: list[str]) -> None:
    """Remove those that were written under an id that a roster has since replaced."""
    before = book.get("reports", [])
    for path in set(before) - set(current):
        (book.folder / path).unlink(missing_ok=True)
    if before != current:
        book.set(reports=current)


def _marks_table(students: Sequence[Student], exercises: dict[str, float]) -> bytes:
    header = ["student_id", "name", "status", "score", "max_score", *exercises]
    rows = [
        [as_text(student.id), as_text(student.name), student.status]
        + [*map(cell, [student.score, student.max_score, *map(student.score_of, exercises)])]
        for student in students
    ]
    return Dialect().encode([header, *rows])


def _history_table(book: Gradebook) -> bytes:
    """Return every manual change, as a record that can be read without the gradebook."""
    changes = [change for of_one in book.changes().values() for change in of_one]
    rows = [
        [change.time, change.author, change.id, change.exercise, change.field]
        + [points(change.value) if isinstance(change.value, float) else change.value or ""]
        for change in sorted(changes, key=lambda change: change.number or 0)
    ]
    header = ["time", "by", "student_id", "exercise", "field", "value"]
    return Dialect().encode([header, *([*map(as_text, row)] for row in rows)])


def _standing(student: Student) -> Standing:
    marks = student.marks
    return Standing(
        student.label,
        student.report if _has_report(student) else None,
        student.status,
        student.score,
        [student.score_of(name) for name in student.exercises],
        {name: mark.status for name, mark in marks.items() if mark.status != "error"},
        [(name, mistake) for name, mark in marks.items() for mistake in mark.mistakes],
        student.attention,
    )
