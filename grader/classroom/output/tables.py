"""The gradebook as CSV files: the marks, the manual changes and the final marks."""

from __future__ import annotations

from collections.abc import Sequence

from ...reports.text import points
from ..gradebook.book import Gradebook
from ..gradebook.finals import FinalMark
from ..gradebook.overrides import HISTORY_HEADER
from ..gradebook.students import Student
from ..lms.sheets import Dialect, as_text


def _cell(score: float | None) -> str:
    """Return a score as a table shows it. No mark is an empty cell."""
    return "" if score is None else points(score)


def marks_table(students: Sequence[Student], exercises: dict[str, float]) -> bytes:
    """Return gradebook.csv, which has each student's marks before lateness."""
    header = ["student_id", "name", "status", "score", "max_score", *exercises]
    rows = [
        [as_text(student.id), as_text(student.name), student.status]
        + [*map(_cell, [student.score, student.max_score, *map(student.score_of, exercises)])]
        for student in students
    ]
    return Dialect().encode([header, *rows])


def history_table(book: Gradebook) -> bytes:
    """Return history.csv: every manual change, in a form that can be read without the gradebook."""
    changes = [change for of_one in book.changes().values() for change in of_one]
    rows = [
        [change.time, change.author, change.id, change.exercise, change.field]
        + [points(change.value) if isinstance(change.value, float) else change.value or ""]
        for change in sorted(changes, key=lambda change: change.number or 0)
    ]
    return Dialect().encode([HISTORY_HEADER, *([*map(as_text, row)] for row in rows)])


def final_table(finals: Sequence[FinalMark]) -> bytes:
    """Return final.csv, which has each student's mark after lateness."""
    header = ["student_id", "name", "status", "raw_score", "days_late", "penalty", "score"]
    rows = [
        [as_text(final.student.id), as_text(final.student.name), final.student.status]
        + [*map(_cell, (final.student.score, final.days_late, final.penalty, final.score))]
        + [_cell(final.student.max_score), as_text(final.comment), as_text(final.reason)]
        for final in finals
    ]
    return Dialect().encode([[*header, "max_score", "comment", "left_out"], *rows])
