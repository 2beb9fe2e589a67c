"""Chooses the column of a sheet that takes this assignment's marks, and finds its maximum."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ...errors import InputError
from ...reports.text import points
from .columns import MARK_COLUMNS, Columns
from .sheets import Sheet, heading_key, read_number

PERCENT = 100
HALF_A_HUNDREDTH = 0.005  # marks are kept in hundredths
SHORTEST_TITLE = 4  # a shorter one may be part of another word

_CANVAS = re.compile(r"(?P<title>.*) \(\d+\)")
_BLACKBOARD = re.compile(
    r"(?P<title>.*?)(?: \[(?P<label>[^:\[\]]*):\s*(?P<up_to>[^\d\[\]]*)"
    r"(?P<max>\d(?:[\d.,\s]*\d)?)(?P<display>[^\]]*)\])? *\|\d+"
)
_BRIGHTSPACE = re.compile(
    r"(?P<title>.*?)(?: Points Grade(?= <|$)|(?= <[^<]*>$))"
    r"(?: <(?P<kind>[^\s>]+)[^:>]*(?::\s*(?P<max>\d[\d.,]*))?.*>)?"
)
# How Blackboard shows a column, and so what its cells hold.
_SHOWN_AS_POINTS = re.compile(r"score|points?|punkt|punt|pont|note|poäng", re.IGNORECASE)
_SHOWN_AS_PERCENT = re.compile(r"p(er|our|or|ro)[cz]ent", re.IGNORECASE)
_NOT_NUMERIC = ("SelectBox", "Selectbox", "PassFail", "Pass/Fail", "Calculated", "Formula", "Text")


@dataclass
class MarkColumn:
    """A column of a sheet that may take marks."""

    index: int
    heading: str
    title: str = ""  # of its assignment, if the heading names one
    maximum: float | None = None  # None if the sheet does not say
    is_percentage: bool = False
    obstacle: str = ""  # why it cannot take points


@dataclass
class AssignmentTitles:
    """What is known of the assignment whose marks are being exported."""

    title: str
    other_titles: Sequence[str] = field(default_factory=list)  # of the course's other assignments
    last_column: str = ""  # the title of the one that was last filled, in this LMS


def choose_column(
    sheet: Sheet, columns: Columns, wanted: str | None, titles: AssignmentTitles
) -> MarkColumn:
    """Return the column named by --column, or else the only one that can be the assignment's."""
    marks = list(_mark_columns(sheet, columns))
    if wanted:
        chosen = [each for each in marks if each.index in sheet.columns(wanted)]
        chosen = chosen or _titled(marks, wanted) or _any_column(sheet, columns, wanted)
    else:
        chosen = _titled(marks, titles.title) or _titled(marks, titles.last_column)
        usable = [each for each in marks if not each.obstacle] or marks
        if not chosen and len(usable) == 1:
            _refuse_another_assignment(sheet, usable[0], titles)
            chosen = usable
    if len(chosen) != 1:
        others = (each for index, each in enumerate(sheet.header) if index not in columns.identity)
        choices = "; ".join([each.heading for each in marks] or others) or "it has none for marks"
        raise InputError(
            f"Say with --column which column of {sheet.path} is for {titles.title}: {choices}"
        )
    if chosen[0].obstacle:
        raise InputError(f"{sheet.path}: “{chosen[0].heading}” {chosen[0].obstacle}.")
    return chosen[0]


def uploaded_maximum(column: MarkColumn, ours: float, scale: bool | None) -> float:
    """Return what a full mark is written as."""
    theirs = ours if column.maximum is None else column.maximum
    if abs(theirs - ours) < HALF_A_HUNDREDTH:
        return min(ours, theirs)
    if column.is_percentage and not scale:
        raise InputError(f"“{column.heading}” takes percentages. Add --scale to convert the marks.")
    if scale is None:
        raise InputError(
            f"The marks are out of {points(ours)}, but “{column.heading}” is out of "
            f"{points(theirs)}. Add --scale to convert them, or --no-scale to copy them."
        )
    return theirs if scale else ours


def _mark_columns(sheet: Sheet, columns: Columns) -> Iterator[MarkColumn]:
    if worksheet := columns.worksheet:
        if worksheet.grade is not None:
            column = MarkColumn(worksheet.grade, sheet.header[worksheet.grade])
            if worksheet.maximum is not None:
                column.maximum = read_number(sheet.rows[0][worksheet.maximum])
            elif sheet.columns("Scale") or not sheet.columns("Identifier"):
                column.obstacle = "is graded on a scale. Set the assignment to points"
            yield column
        return
    found = False
    for index, cell in enumerate(sheet.header):
        if index not in columns.identity and (headed := _read_heading(index, cell)):
            found = True
            yield _with_points_possible(sheet, columns, headed)
    if not found:
        for index in sheet.columns(*MARK_COLUMNS):
            yield _with_points_possible(sheet, columns, MarkColumn(index, sheet.header[index]))


def _read_heading(index: int, heading: str) -> MarkColumn | None:
    heading = unicodedata.normalize("NFKC", heading).strip()
    if found := _BLACKBOARD.fullmatch(heading):
        return _blackboard_column(index, found)
    if found := _CANVAS.fullmatch(heading):
        return MarkColumn(index, heading, found["title"])
    if found := _BRIGHTSPACE.fullmatch(heading):
        column = MarkColumn(index, heading, found["title"], read_number(found["max"] or ""))
        if found["kind"] in _NOT_NUMERIC or (found["kind"] and not found["max"]):
            column.obstacle = "is not a numeric grade item"
        return column
    return None


def _blackboard_column(index: int, found: re.Match[str]) -> MarkColumn:
    column = MarkColumn(index, found[0], found["title"])
    if not found["max"]:
        return column
    # Blackboard groups thousands, so 1,000 is not 1. In English a dot is the decimal mark.
    separators = r"[,\s]" if found["label"] == "Total Pts" else r"[.,\s]"
    column.maximum = read_number(re.sub(rf"{separators}(?=\d{{3}}(?!\d))", "", found["max"]))
    display = found["display"].strip()
    if found["up_to"].strip():
        column.obstacle = "is calculated by Blackboard, and takes no marks"
    elif _SHOWN_AS_PERCENT.search(display):
        column.maximum, column.is_percentage = PERCENT, True
    elif display and not _SHOWN_AS_POINTS.match(display):
        column.obstacle = f"is shown as {display}. Set it to show the score, and download it again"
    return column


def _with_points_possible(sheet: Sheet, columns: Columns, column: MarkColumn) -> MarkColumn:
    """Return the column with its maximum, if a row gives one.

    Canvas gives the maximum in a row that has no id, wherever sorting has since put it.
    """
    for row in sheet.rows:
        if any(row[each].strip() for each in columns.ids):
            continue
        cell, is_labelled = row[column.index], "pointspossible" in map(heading_key, row)
        if (is_labelled or columns.lms) and (maximum := read_number(cell)) is not None:
            return replace(column, maximum=maximum)
        if is_labelled and cell.strip():
            return replace(column, obstacle=f"has {cell!r} for Points Possible, and not a number")
    return column


def _titled(marks: Sequence[MarkColumn], title: str) -> list[MarkColumn]:
    return [each for each in marks if title and heading_key(each.title) == heading_key(title)]


def _any_column(sheet: Sheet, columns: Columns, wanted: str) -> list[MarkColumn]:
    """Return the column with this heading, in a list that is empty if there is none.

    In a sheet of the instructor's own, any column will do that says nothing of the student.
    """
    index = sheet.column(wanted)
    if index is None:
        return []
    column = _with_points_possible(sheet, columns, MarkColumn(index, sheet.header[index]))
    described = {columns.group, columns.submitted, columns.extension, *columns.identity}
    is_total = any(cell.startswith("(") for cell in sheet.cells(index))  # "(read only)"
    if index in described or is_total or columns.lms not in ("", "canvas"):
        column.obstacle = "is not a column for marks"
    return [column]


def _refuse_another_assignment(sheet: Sheet, column: MarkColumn, titles: AssignmentTitles) -> None:
    """Raise if the title of a sheet's only column suggests that it is another assignment's."""
    key, ours = heading_key(column.title), heading_key(titles.title)
    others = [each for each in map(heading_key, titles.other_titles) if each not in ours]
    if not key or re.search(rf"{re.escape(ours)}(?!\d)", key):
        return
    if titles.last_column:
        sign = f"they last went to “{titles.last_column}”"
    elif any(len(title) >= SHORTEST_TITLE and title in key for title in others):
        sign = "it names another assignment of the course"
    elif re.search(r"\d", ours) and re.sub(r"\d+", "0", key) == re.sub(r"\d+", "0", ours):
        sign = "it has another number"
    else:
        return
    raise InputError(
        f"These are the marks of {titles.title}, and “{column.heading}” in {sheet.path} seems to "
        f"be for something else: {sign}. Check --out. If it is right, name it with --column."
    )
