"""Finds the columns of Moodle's offline grading worksheet by their order and their cells.

Every heading is translated, but the order is fixed. Columns in brackets depend on settings:

    identifier, [name, email and other identity fields], status, [opens, due, cut-off], [group],
    [marker], grade, maximum or scale, [workflow state], grade can be changed,
    last modified (submission), [online text], last modified (grade), [feedback comments]
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from .sheets import Sheet, heading_key, is_email, read_number

PARTICIPANT = re.compile(r"([^\W\d]\D*)(\d+)")  # such as "Participant 12" or "Teilnehmer/in12"
MAX_STATES = 4  # no submission, draft, submitted and reopened
# The only cell that must be understood as a word: "No" under "Grade can be changed".
WORDS_FOR_NO = {
    *("no", "non", "nein", "nee", "nej", "nei", "ne", "nie", "nem", "não", "nu", "ez", "ei", "nē"),
    *("hayır", "tidak", "không", "όχι", "нет", "ні", "не", "لا", "לא", "خیر", "نہیں", "नहीं"),
    *("ไม่", "いいえ", "否", "아니오", "아니요"),
}

_TIME = re.compile(r"(?=.*\d{4}|.*\d/\d)(?=.*\d[:.]\d\d).{10,80}")
_SEPARATOR = re.compile(r" [-–—] ")  # between the parts of a status
_STATUS_HEADING = re.compile(r"e?stat|estado|статус|状态|ステータス")


@dataclass
class Worksheet:
    """The place of each column. None is one that this worksheet lacks."""

    grade: int | None
    maximum: int | None = None  # None where the grades are a scale
    name: int | None = None
    status: int | None = None
    due: int | None = None
    group: int | None = None
    changeable: int | None = None
    submitted: int | None = None
    graded: int | None = None
    feedback: int | None = None


def find_worksheet(sheet: Sheet) -> Worksheet | None:
    """Return the columns, or None if the sheet is not Moodle's worksheet."""
    found = [PARTICIPANT.fullmatch(cell) for cell in sheet.cells(0)]
    prefixes = {each[1].strip() if each else "" for each in found}
    if len(prefixes) != 1 or len(prefix := prefixes.pop()) < 2:
        return None
    if sheet.columns("Identifier") == [0]:
        is_moodles = prefix == "Participant" or sheet.columns("Last modified (grade)")
        return _by_headings(sheet) if is_moodles else None
    return _by_structure(sheet)


def is_draft(status: str) -> bool:
    """Return whether a status says that the work is a draft.

    Of the states, only "Draft (not submitted)" has brackets, and its translations keep them.
    """
    return _state(status).endswith((")", "）"))


def extension_in(status: str) -> str:
    """Return the part of a status that holds a time, which can only be that of an extension."""
    return next((part for part in _SEPARATOR.split(status) if _TIME.fullmatch(part)), "")


def _by_headings(sheet: Sheet) -> Worksheet:
    """Return the columns by their English headings, since somebody may have changed the order."""
    return Worksheet(
        grade=sheet.column("Grade"),
        maximum=sheet.column("Maximum grade"),
        name=sheet.column("Full name"),
        status=sheet.column("Status"),
        due=sheet.column("Due date"),
        group=sheet.column("Group"),
        changeable=sheet.column("Grade can be changed"),
        submitted=sheet.column("Last modified (submission)"),
        graded=sheet.column("Last modified (grade)"),
        feedback=sheet.column("Feedback comments"),
    )


def _by_structure(sheet: Sheet) -> Worksheet | None:
    width = len(sheet.header)
    times = [i for i in range(width) if _all(sheet, i, lambda cell: cell == "-" or _is_time(cell))]
    if not times:
        return None
    maxima = [i for i in range(3, times[-1]) if _is_maximum(sheet, i)]
    scales = [i for i in range(3, times[-1]) if _is_scale(sheet, i)]
    if not (maxima or scales):
        return None
    limit = (maxima or scales)[-1]
    times = [index for index in times if index > limit]
    found = Worksheet(limit - 1, limit if maxima else None, graded=times[-1])
    found.submitted = times[0] if len(times) > 1 else None
    found.changeable = times[0] - 1 if times[0] - 1 > limit else None
    found.feedback = times[-1] + 1 if times[-1] + 1 < width else None
    _find_left_of_grade(sheet, found, limit - 1)
    return found


def _find_left_of_grade(sheet: Sheet, found: Worksheet, grade: int) -> None:
    """Find the name, the status, the due date and the group."""
    found.status = status = max(range(1, grade), key=lambda i: _status_signs(sheet, found, i))
    found.name = 1 if status > 1 else None  # blind marking leaves it out
    dates = range(status + 1, status + 4)
    has_dates = dates.stop <= grade and all(
        _all(sheet, index, lambda cell: not cell or _is_time(cell)) for index in dates
    )
    found.due = dates[1] if has_dates else None
    after = dates.stop if has_dates else status + 1
    found.group = after if after < grade else None


def _status_signs(sheet: Sheet, found: Worksheet, index: int) -> tuple[bool | int, ...]:
    """Return the signs that a column is the status, the strongest first."""
    cells = sheet.cells(index)
    states = [_state(cell) for cell in cells]
    times = cells if found.submitted is None else sheet.cells(found.submitted)
    absent = [time == "-" for time in times]
    is_wordy = all(state and not re.search(r"[\d@]", state) for state in states)
    emails = (i for i in range(index, found.grade or 0) if _all(sheet, i, is_email))
    return (
        is_wordy and len(set(states)) <= MAX_STATES and not any(emails),
        bool(_STATUS_HEADING.match(heading_key(sheet.header[index]))),
        len(set(zip(states, absent, strict=True))) == len(set(states)),  # it tells who handed in
        any(map(_SEPARATOR.search, cells)),
        index > 1,
        -index,
    )


def _is_maximum(sheet: Sheet, index: int) -> bool:
    numbers = set(map(read_number, sheet.cells(index)))
    follows_grades = _all(sheet, index - 1, lambda cell: not cell or read_number(cell) is not None)
    return len(numbers) == 1 and bool(numbers.pop()) and follows_grades


def _is_scale(sheet: Sheet, index: int) -> bool:
    """Return whether a column holds a scale, whose cell lists one grade on each line."""
    scale, *others = set(sheet.cells(index))
    return not others and "\n" in scale and _all(sheet, index - 1, lambda cell: cell in scale)


def _state(status: str) -> str:
    return _SEPARATOR.split(status)[0].rstrip(" -")


def _is_time(cell: str) -> bool:
    return bool(_TIME.fullmatch(cell))


def _all(sheet: Sheet, index: int, holds: Callable[[str], bool]) -> bool:
    return all(holds(row[index].strip()) for row in sheet.rows)
