"""Final marks: late penalties applied, as a table and in the sheet that an LMS takes back."""

from __future__ import annotations

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..errors import InputError
from ..reports.text import points
from .finals import Final, final_marks
from .gradebook import Gradebook
from .publishing import cell
from .roster import NAME_COLUMNS, SPLIT_NAME_COLUMNS, is_worksheet, pair, people_in
from .sheets import Dialect, Sheet, as_text, heading_key
from .students import Student

FEEDBACK_LEAD = "Marking notes:"
# How Canvas, Blackboard and Brightspace head a column of marks.
_HEADINGS = [
    re.compile(r"(?P<title>.*) \(\d+\)"),
    re.compile(r"(?P<title>.*?) \[[^:\]]*:\D*(?P<max>[\d.,]+).*\] *\|\d+"),
    re.compile(r"(?P<title>.*) Points Grade(?: <\w+ MaxPoints:(?P<max>[\d.,]+).*>)?"),
]


@dataclass
class Filled:
    content: bytes
    column: str
    count: int = 0
    replaced: int = 0  # marks that the sheet already had, and that differ
    left_out: list[tuple[str, str]] = field(default_factory=list)  # who, why


def final_table(finals: Sequence[Final]) -> bytes:
    header = ["student_id", "name", "status", "raw_score", "days_late", "penalty", "score"]
    rows = [
        [as_text(final.student.id), as_text(final.student.name), final.student.status]
        + [*map(cell, (final.student.score, final.days_late, final.penalty, final.score))]
        + [cell(final.student.max_score), as_text(final.comment)]
        for final in finals
    ]
    return Dialect().encode([[*header, "max_score", "comment"], *rows])


def fill_sheet(
    sheet: Sheet,
    students: Sequence[Student],
    book: Gradebook,
    column_name: str | None = None,
    scale: bool | None = None,
) -> tuple[Filled, list[Final]]:
    """Students with no mark are left out, because a blank cell can erase the mark in the LMS."""
    people, moodle = people_in(sheet), is_worksheet(sheet)
    column = _choose_column(sheet, column_name, book.get("title"))
    owners = {people[person].line: index for person, index in pair(people, students).items()}
    times = {owners[person.line]: person.submitted for person in people if person.line in owners}
    book.set(sheet_times={students[index].id: time for index, time in times.items()})
    finals = final_marks(book, students)
    filled = Filled(b"", sheet.header[column])
    person_at = {person.line: person for person in people}
    extra_rows = [row for line, row in enumerate(sheet.rows) if line < people[0].line]
    factor = _factor(sheet, column, extra_rows, students[0].max_score, scale)
    comma = _has_decimal_commas(sheet, column)
    rows = [sheet.header, *extra_rows]
    for line, person in person_at.items():
        row, final = list(sheet.rows[line]), finals[owners[line]] if line in owners else None
        label = f"{person.name} ({person.ids[0]})".strip()
        if final and final.reason == "excused" and sheet.columns("Section"):
            row[column] = "EX"
        elif row[column].strip().upper() == "EX":
            filled.left_out.append((label, "excused in the sheet"))
            continue
        elif final is None or final.score is None:
            if final or not person.is_test:
                filled.left_out.append((label, final.reason if final else "no submission matches"))
            continue
        else:
            mark = round(final.score * factor, 2)
            filled.replaced += _number(row[column]) not in (None, mark)
            row[column] = f"{mark:.2f}".replace(".", "," if comma else ".")
            if moodle:
                for feedback in sheet.columns("Feedback comments"):
                    row[feedback] = _add_feedback(row[feedback], final.comment)
        for name in sheet.columns(*NAME_COLUMNS, *SPLIT_NAME_COLUMNS):
            row[name] = as_text(row[name])
        rows.append(row)
        filled.count += 1
    if not owners:
        raise InputError(
            f"Nobody in {sheet.path} has the id of a graded student, such as {students[0].id}. "
            "Is it this assignment's sheet?"
        )
    filled.left_out += [
        (student.label, "has a mark, but matches no one row of the sheet")
        for index, student in enumerate(students)
        if index not in times and student.score is not None
    ]
    filled.content = sheet.dialect.encode(rows)
    return filled, finals


def _add_feedback(existing: str, comment: str) -> str:
    """The cell, which is HTML, replaces Moodle's feedback. So what a marker wrote there is kept."""
    theirs, found, _ = existing.partition(FEEDBACK_LEAD)
    ours = f"{FEEDBACK_LEAD} {html.escape(comment, quote=False)}" if comment else ""
    return f"{theirs.rstrip()} {ours}".strip() if found or ours else existing


def _heading(cell: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(cell.strip()) for pattern in _HEADINGS)), None)


def _choose_column(sheet: Sheet, wanted: str | None, usual: str) -> int:
    marks = {i: found["title"] for i, cell in enumerate(sheet.header) if (found := _heading(cell))}
    if not marks:
        marks = {index: sheet.header[index] for index in sheet.columns("Grade", "Score", "Mark")}
    key = heading_key(wanted or usual)
    chosen = sheet.columns(wanted) if wanted else []
    chosen = chosen or [index for index, title in marks.items() if heading_key(title) == key]
    chosen = chosen or ([] if wanted else list(marks))
    if len(chosen) != 1:
        choices = "; ".join(sheet.header[index] for index in marks or range(len(sheet.header)))
        raise InputError(f"Say with --column which column of {sheet.path} to fill: {choices}")
    return chosen[0]


def _factor(
    sheet: Sheet, column: int, extra_rows: list[list[str]], ours: float, scale: bool | None
) -> float:
    """What a score is multiplied by, to be out of the sheet's maximum."""
    if sheet.columns("Scale") and is_worksheet(sheet):
        raise InputError(f"{sheet.path} is graded on a scale. Set the assignment to points.")
    heading = _heading(sheet.header[column])
    cells = [row[column] for row in extra_rows]
    cells += [heading.groupdict().get("max") or ""] if heading else []
    if is_worksheet(sheet):
        beside = sheet.columns("Maximum Grade") or [column + 1]
        cells += sheet.rows[0][beside[0] : beside[0] + 1]
    theirs = next(filter(None, map(_number, cells)), ours)
    if abs(theirs - ours) < 0.005:
        return 1
    if scale is None:
        raise InputError(
            f"The marks are out of {points(ours)}, but {sheet.header[column]} in {sheet.path} is "
            f"out of {points(theirs)}. Add --scale to convert them, or --no-scale to copy them."
        )
    if not scale and ours > theirs and is_worksheet(sheet):
        raise InputError(f"Moodle would skip every mark above {points(theirs)}. Use --scale.")
    return theirs / ours if scale and ours else 1


def _number(cell: str) -> float | None:
    """The last comma or dot is the decimal mark, as it is for the LMS."""
    found = re.fullmatch(r"(\d[\d.,\s]*?)(?:[.,](\d+))?", cell.strip())
    return float(re.sub(r"\D", "", found[1]) + f".{found[2] or 0}") if found else None


def _has_decimal_commas(sheet: Sheet, column: int) -> bool:
    cells = (cell for row in sheet.rows for cell in row[column : column + 2])
    return any(re.fullmatch(r"[\d.\s]*\d,\d\d?\s*", cell) for cell in cells)
