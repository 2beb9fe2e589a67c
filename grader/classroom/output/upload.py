"""Fills in the sheet that an LMS takes back."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...errors import InputError
from ...reports.text import points
from ..gradebook.finals import FinalMark
from ..gradebook.students import Student
from ..lms.columns import find_columns
from ..lms.layouts import ANONYMOUS
from ..lms.mark_columns import MarkColumn
from ..lms.matching import Identity, pair
from ..lms.roster import Person, people_in
from ..lms.sheets import Sheet, as_text, read_number

FEEDBACK_LEAD = "Marking notes:"
EXCUSED = "EX"  # in Canvas


@dataclass
class FilledSheet:
    """A sheet that is ready to upload, and who is not in it."""

    content: bytes
    column: str
    maximum: float  # what a full mark is written as
    ids: set[str] = field(default_factory=set)  # of the students who are in it
    count: int = 0  # of rows
    replaced: int = 0  # marks that the sheet already had, and that differ
    left_out: list[tuple[str, str]] = field(default_factory=list)  # who, why


class Upload:
    """An LMS's sheet, with the student whose each row is."""

    def __init__(self, sheet: Sheet, students: Sequence[Student]) -> None:
        self.sheet, self.columns = sheet, find_columns(sheet)
        self.people = people_in(sheet, self.columns)
        paired = pair(self.people, [_identity(student) for student in students])
        self.owners = {self.people[row].line: students[index] for row, index in paired.items()}
        self._require_a_match(students)

    def rows_by_student(self) -> dict[str, Person]:
        """Return the row of each student's id. Without a roster, a group is one student."""
        rows: dict[str, Person] = {}
        for person in self.people:
            if student := self.owners.get(person.line):
                first = rows.setdefault(student.id, person)
                if (first.submitted, first.extension) != (person.submitted, person.extension):
                    raise InputError(
                        f"The members of {student.label} have different times or extensions. "
                        f"Run `grade class` with --roster {self.sheet.path} first."
                    )
        return rows

    def fill(self, column: MarkColumn, maximum: float, finals: Sequence[FinalMark]) -> FilledSheet:
        """Return the sheet with the marks in `column`.

        Students with no mark are left out, because a blank cell can erase the mark in the LMS. So
        are other assignments' columns, or an old sheet would undo newer marks.
        """
        filled = FilledSheet(b"", column.heading, maximum)
        final_of = {final.student.id: final for final in finals}
        feedback = self.columns.worksheet.feedback if self.columns.worksheet else None
        kept = {*self.columns.identity, column.index}
        decimal_mark = self._decimal_mark(column)
        rows = [self.sheet.header, *self._canvas_header_rows()]
        for person in self.people:
            row, student = list(self.sheet.rows[person.line]), self.owners.get(person.line)
            final = final_of[student.id] if student else None
            reason = self._why_left_out(person, final, row[column.index])
            if final is None or reason:
                label = f"{person.name} ({person.ids[0]})".strip()
                filled.left_out += [(label, reason)] if final or not person.is_test else []
                continue
            if final.uploaded is None:
                row[column.index] = EXCUSED
            else:
                _refuse_excess(final, column)
                filled.replaced += read_number(row[column.index]) not in (None, final.uploaded)
                row[column.index] = f"{final.uploaded:.2f}".replace(".", decimal_mark)
            if feedback is not None:
                before, row[feedback] = row[feedback], _add_feedback(row[feedback], final.comment)
                kept |= {feedback} if row[feedback] != before else set()
            for name in self.columns.names:
                row[name] = as_text(row[name])
            rows.append(row)
            filled.count += 1
            filled.ids.add(final.student.id)
        matched = {student.id for student in self.owners.values()}
        filled.left_out += [
            (final.student.label, _why_unmatched(final.student))
            for final in finals
            if final.student.id not in matched and final.student.score is not None
        ]
        filled.content = self.sheet.dialect.encode([row[i] for i in sorted(kept)] for row in rows)
        return filled

    def _why_left_out(self, person: Person, final: FinalMark | None, old_mark: str) -> str:
        if final is None:
            return "no submission matches"
        if final.student.status == "excused" and self.columns.lms == "canvas":
            return ""
        if old_mark.strip().upper() == EXCUSED:
            return "excused in the sheet"
        if final.score is None:
            return final.reason
        return "Moodle says that this grade cannot be changed" if person.is_locked else ""

    def _require_a_match(self, students: Sequence[Student]) -> None:
        """Raise unless the sheet has a row for some student who has work or a manual change.

        Those who are only on the roster do not count, since the sheet may be that roster.
        """
        marked = [each for each in students if each.record or each.changes]
        matched = {student.id for student in self.owners.values()}
        if self.owners and (not marked or any(student.id in matched for student in marked)):
            return
        example = (marked or students)[0]
        advice = ANONYMOUS if _is_anonymous(example) else "Is it this assignment's sheet?"
        raise InputError(
            f"Nobody in {self.sheet.path} is one of the graded students, such as {example.label}. "
            f"{advice}"
        )

    def _canvas_header_rows(self) -> list[list[str]]:
        """Return Manual Posting and Points Possible, which must come first."""
        if self.columns.lms != "canvas":
            return []
        ids = self.columns.ids
        rows = [row for row in self.sheet.rows if not any(row[each].strip() for each in ids)]
        return sorted(rows, key=lambda row: bool(row[0].strip()))

    def _decimal_mark(self, column: MarkColumn) -> str:
        """Return the decimal mark of the nearest column that has decimals."""
        for index in sorted(range(len(self.sheet.header)), key=lambda i: abs(i - column.index)):
            is_id = index in self.columns.ids
            for cell in [] if is_id else self.sheet.cells(index):
                if found := re.fullmatch(r"\d[\d.,\s]*?([.,])(\d\d?|\d{4,})", cell):
                    return found[1]
        return "."


def _identity(student: Student) -> Identity:
    """Return who a student is, with the LMS whose own id their main one is."""
    if student.record and student.record.ids[0] == student.id:
        return Identity(student.ids, student.record.name or student.name, student.record.layout)
    return Identity(student.ids, student.name, student.person.lms if student.person else "")


def _is_anonymous(student: Student) -> bool:
    return bool(student.record and student.record.entry.is_anonymous)


def _why_unmatched(student: Student) -> str:
    return (
        ANONYMOUS if _is_anonymous(student) else "has a mark, but matches no one row of the sheet"
    )


def _refuse_excess(final: FinalMark, column: MarkColumn) -> None:
    if column.maximum is not None and (final.uploaded or 0) > column.maximum:
        raise InputError(
            f"{final.student.label} has {points(final.uploaded or 0)}, which is above the "
            f"{points(column.maximum)} of “{column.heading}”. Use --scale, or raise the maximum."
        )


def _add_feedback(existing: str, comment: str) -> str:
    """Return Moodle's feedback cell, which is HTML, with our comment after what a marker wrote."""
    theirs, found, _ = existing.partition(FEEDBACK_LEAD)
    ours = f"{FEEDBACK_LEAD} {html.escape(comment, quote=False)}" if comment else ""
    return f"{theirs.rstrip()} {ours}".strip() if found or ours else existing
