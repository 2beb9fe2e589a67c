"""Writes the final marks, the LMS's upload and the feedback, from one state of the gradebook."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...disk import write_whole
from ...errors import InputError
from ..gradebook.book import Gradebook
from ..gradebook.enrolment import load_students
from ..gradebook.finals import FinalMark, final_marks
from ..gradebook.roster_file import refresh_roster
from ..gradebook.selection import refresh_policies
from ..gradebook.stale import EXPORTS, FEEDBACK, FINAL, UPLOAD, note_export, withdraw_exports
from ..gradebook.students import Student
from ..lms.mark_columns import AssignmentTitles, choose_column, uploaded_maximum
from ..lms.roster import DRAFT, Person, read_class_sheet
from ..lms.sheets import Sheet
from .feedback import Feedback, pack_feedback
from .publishing import publish, write_reports
from .tables import final_table
from .upload import FilledSheet, Upload

HANDED_IN_AGAIN = (
    "The sheet and the roster give different times, and the sheet's was used. If they handed in "
    "again since your download, download and grade again."
)


@dataclass
class Export:
    """What an export wrote, for its summary."""

    finals: list[FinalMark]
    filled: FilledSheet | None
    feedback: Feedback
    notes: list[str] = field(default_factory=list)
    doubts: list[tuple[str, str]] = field(default_factory=list)  # about marks that were exported


def export_marks(
    book: Gradebook, path: Path | None, column: str | None, scale: bool | None
) -> Export:
    """Export, with an upload if `path` is an LMS's sheet. A refusal leaves no older export."""
    if path and path.resolve() in [(book.folder / name).resolve() for name in EXPORTS]:
        raise InputError(f"{path} would be overwritten. Give the sheet from the LMS.")
    if not path and (column or scale is not None):
        raise InputError("--column and --scale need the sheet that you downloaded from the LMS.")
    withdrawn = withdraw_exports(book)
    sheet = read_class_sheet(path) if path else None
    with book.writing():
        _require_finished(book)
        refresh_policies(book)
        notes = refresh_roster(book)
        _settle(book, sheet, column, scale)
    if UPLOAD in withdrawn and not sheet:
        notes.append(f"The earlier {UPLOAD} was removed. For a new one, give the LMS's sheet.")
    publish(book)  # which is slow, so markers do not wait for it
    with book.writing():
        _require_finished(book)
        finals, filled, doubts = _settle(book, sheet, column, scale)
        write_reports(book, [final.student for final in finals])
        held_back = {final.student.id for final in finals} - filled.ids if filled else set()
        feedback = pack_feedback(book, finals, held_back)
        note_export(book, finals)
        write_whole(book.folder / FINAL, final_table(finals))
        write_whole(book.folder / FEEDBACK, feedback.content)
        if filled:
            write_whole(book.folder / UPLOAD, filled.content)
    return Export(finals, filled, feedback, notes, doubts)


def _require_finished(book: Gradebook) -> None:
    if not book.get("finished"):
        raise InputError("The last `grade class` did not finish. Run it again first.")


def _settle(
    book: Gradebook, sheet: Sheet | None, wanted: str | None, scale: bool | None
) -> tuple[list[FinalMark], FilledSheet | None, list[tuple[str, str]]]:
    """Store what the sheet says of times and maximum, and work out the marks with that."""
    students = load_students(book)
    if not sheet:
        finals = final_marks(book, students)
        return finals, None, _doubts(finals, {})
    upload = Upload(sheet, students)
    lms, last = upload.columns.lms, book.get("last_columns", {})
    titles = AssignmentTitles(book.get("title"), book.get("other_titles", []), last.get(lms, ""))
    column = choose_column(sheet, upload.columns, wanted, titles)
    maximum = uploaded_maximum(column, students[0].max_score, scale)
    rows = upload.rows_by_student()
    book.set(
        sheet_times={s.id: _times(s, rows[s.id]) for s in students if s.id in rows},
        uploaded_maximum=None if maximum == students[0].max_score else maximum,
        last_columns=last | {lms: column.title},
    )
    finals = final_marks(book, students)
    filled = upload.fill(column, maximum, finals)
    uploaded = [final for final in finals if final.student.id in filled.ids]
    return finals, filled, _doubts(uploaded, rows)


def _times(student: Student, row: Person) -> dict[str, str]:
    """Return what the sheet says of a student's times, in the form that is stored.

    The time of handing in holds only for the files that there are now.
    """
    return {"submitted": row.submitted, "extension": row.extension, "digest": student.digest}


def _doubts(finals: Sequence[FinalMark], rows: dict[str, Person]) -> list[tuple[str, str]]:
    doubts = []
    for final in finals:
        student = final.student
        row = rows.get(student.id, student.person)
        if final.score is None or student.manual("score") is not None:
            continue
        if row and row.is_draft:
            doubts.append((student.label, DRAFT))
        is_sheets_time = row and row.submitted == final.submitted
        if final.penalty and is_sheets_time and student.submitted not in ("", final.submitted):
            doubts.append((student.label, HANDED_IN_AGAIN))
        if final.marked_late and final.extension and not final.submitted:
            doubts.append((student.label, "Marked late, and taken to have met their extension."))
    return doubts
