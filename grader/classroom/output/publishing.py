"""Writes what people read from the gradebook: the tables, the class page and the reports."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

from ...course import Course
from ...disk import write_whole
from ...reports.class_page import render_class_page
from ...reports.html import Review, render_report
from ...results import Result
from ..gradebook import database
from ..gradebook.book import Gradebook
from ..gradebook.enrolment import load_students
from ..gradebook.finals import FinalMark, final_marks
from ..gradebook.selection import course_of
from ..gradebook.students import Student
from ..similarity.listing import first_comparisons
from .presenting import has_report, overview_of, prompts_of, review_of, standing_of
from .tables import history_table, marks_table

PUBLISHING_TIMEOUT = 600  # seconds to wait for another command to finish writing the pages


def publish(book: Gradebook, course: Course | None = None) -> None:
    """Bring every table and page up to date. `course` is given after grading with it.

    Commands take turns, and each reads the gradebook in its turn, so the last to write is right.
    """
    busy = f"Another grade command is still writing the pages in {book.folder}."
    with database.lock(book.folder / ".publish.lock", PUBLISHING_TIMEOUT, busy):
        students = load_students(book)
        if course or book.get("mistakes") is None:  # the first release stored none
            _store_mistakes(book, course or course_of(book), students)
        finals = final_marks(book, students)
        exercises = students[0].exercises if students else {}
        overview = overview_of(book, exercises, map(standing_of, finals))
        write_whole(book.folder / database.TABLE, marks_table(students, exercises))
        write_whole(book.folder / "history.csv", history_table(book))
        _remove_other_reports(book, _write_reports(book, finals))
        comparisons = first_comparisons(book, students, overview.similar)
        page = render_class_page(overview, comparisons=comparisons)
        write_whole(book.folder / "class.html", page.encode())


def write_reports(book: Gradebook, students: Sequence[Student]) -> list[str]:
    """Write those of these students' reports that are out of date, and return the paths of all."""
    return _write_reports(book, final_marks(book, students))


def _write_reports(book: Gradebook, finals: Sequence[FinalMark]) -> list[str]:
    title, prompts, paths = book.get("title"), prompts_of(book), []
    for final in finals:
        if not has_report(student := final.student):
            continue
        paths.append(student.report)
        review, intake = review_of(final, prompts), student.record and student.record.intake
        shown = (title, student.label, intake, student.marks, review)
        # The file itself says what it shows, so no crash or second writer can hide a stale one.
        key = f"<!-- {hashlib.sha256(ascii(shown).encode()).hexdigest()} -->\n".encode()
        if not _ends_with(book.folder / student.report, key):
            write_whole(
                book.folder / student.report, _report(book, student, student.label, review) + key
            )
    return paths


def report_for_group(book: Gradebook, final: FinalMark, group: str) -> bytes:
    """Return one member's report, under the group's name."""
    return _report(book, final.student, group, review_of(final, prompts_of(book)))


def _report(book: Gradebook, student: Student, label: str, review: Review) -> bytes:
    notes = ["No files were handed in."]
    if student.record and (intake := student.record.intake):
        results = book.results(student.record.entry.id)
        for part in review.parts:
            part.result = results.get(part.name)
        notes = intake.notes
        if intake.problem:
            notes = [f"This could not be graded. {intake.problem}"]
    elif student.record:
        notes = ["This has not been graded yet."]
    return render_report(Result(0, [], notes), book.get("title"), label, review).encode()


def _store_mistakes(book: Gradebook, course: Course, students: Sequence[Student]) -> None:
    """Keep the words for the mistakes that were made, so that the pages need no course."""
    made = {name for each in students for mark in each.marks.values() for name in mark.mistakes}
    known = (course.mistakes[name] for name in sorted(made) if name in course.mistakes)
    book.set(mistakes={each.name: [each.title, each.explanation] for each in known})


def _ends_with(path: Path, ending: bytes) -> bool:
    try:
        with path.open("rb") as file:
            file.seek(-len(ending), os.SEEK_END)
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
