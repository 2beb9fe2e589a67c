"""Reads manual marks and comments from a sheet. One bad cell refuses all of it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...errors import InputError, suggestion
from ...reports.text import one_line, plural, points
from ..lms.columns import ID_COLUMNS
from ..lms.matching import pair
from ..lms.roster import Person, read_class_sheet
from ..lms.sheets import Sheet, as_text, heading_key
from .book import Gradebook
from .enrolment import load_students
from .overrides import HISTORY_HEADER, PER_EXERCISE, WHOLE, make_changes, overwritten, parse_points
from .records import Change
from .rubrics import EVERYONE, ITEM, START, describe, describe_fully, is_item_value
from .students import Student

PART_HEADINGS = ("exercise", "question")
FIELD_HEADINGS = {
    "score": ("score", "mark", "points", "total", "grade"),
    "comment": ("comment", "comments", "feedback"),
    "excused": ("status",),
}
PROBLEMS_SHOWN = 10

Wanted = dict[str, dict[str, float | str]]  # one student's values, by exercise and field


@dataclass
class ImportPlan:
    """What an import would do."""

    changes: list[Change] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)  # each change in words
    replaced: list[str] = field(default_factory=list)  # the earlier changes that it overrules
    notes: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        """The numbers of changes and students, in words."""
        students = {change.id for change in self.changes} - {EVERYONE}
        return f"{plural(len(self.changes), 'change')} for {plural(len(students), 'student')}"


def plan_import(book: Gradebook, path: Path, author: str | None) -> ImportPlan:
    """Return the changes that a sheet asks for, or raise InputError with its problems.

    A blank cell changes nothing, and nor does a mark that the student already has.
    """
    sheet, students = read_class_sheet(path), load_students(book)
    if not students:
        raise InputError(f"{book.folder} holds no students yet. Run `grade class` first.")
    if [*map(heading_key, sheet.header)] == [*map(heading_key, HISTORY_HEADER)]:
        return _restore_history(book, sheet, students)
    if len(sheet.columns("raw_score", "penalty")) == 2:
        raise InputError(f"{path.name} has scores after late penalties. Import gradebook.csv.")
    columns, plan, problems = _Columns(sheet, students[0]), ImportPlan(), []
    wanted: dict[Student, Wanted] = defaultdict(lambda: defaultdict(dict))
    for row, ids, student in _owned_rows(sheet, students):
        try:
            for exercise, name, value in columns.read(row):
                if not student:
                    raise InputError("no one student has this id.")
                if wanted[student][exercise].setdefault(name, value) != value:
                    raise InputError(f"two cells give the {name} for {exercise or 'the total'}.")
        except InputError as error:
            problems.append(f"{ids[0] if ids else 'A row with no id'}: {error}")
    for student, values in wanted.items():
        try:
            _add_student(plan, student, values, author)
        except InputError as error:
            problems.append(f"{student.id}: {error}")
    if problems:
        more = [f"and {len(problems) - PROBLEMS_SHOWN} more"] if problems[PROBLEMS_SHOWN:] else []
        lines = [f"Nothing was imported from {path.name}:", *problems[:PROBLEMS_SHOWN], *more]
        raise InputError("\n  ".join(map(one_line, lines)))
    if columns.unused:
        plan.notes.append(one_line(f"Columns that were not read: {', '.join(columns.unused)}."))
    return plan


class _Columns:
    """The field and the exercise that each column of a sheet gives.

    A sheet has a column for each exercise, or a row for each with a column that names it.
    """

    def __init__(self, sheet: Sheet, sample: Student) -> None:
        self._sample = sample
        self._parts = {heading_key(name): name for name in sample.exercises}
        known = {
            part + heading: (name, field)
            for part, name in {"": "", **self._parts}.items()
            for field, headings in FIELD_HEADINGS.items()
            for heading in headings
            if not part or field != "excused"
        } | {part: (name, "score") for part, name in self._parts.items()}
        keys = [*map(heading_key, sheet.header)]
        self._places = {column: known[key] for column, key in enumerate(keys) if key in known}
        self._part_column = next(iter(sheet.columns(*PART_HEADINGS)), None)
        if all(field == "excused" for _, field in self._places.values()):
            raise InputError(
                f"{sheet.path.name} needs a column headed score, comment, or with one of these "
                f"names: {', '.join(sample.exercises)}."
            )
        quiet = sheet.columns(*ID_COLUMNS, *PART_HEADINGS, "name", "max_score")
        others = (n for n in range(len(keys)) if n not in self._places and n not in quiet)
        self.unused = [sheet.header[column] for column in others if keys[column]]

    def read(self, row: list[str]) -> Iterator[tuple[str, str, float | str]]:
        """Yield the exercise, the field and the value of each cell that is filled in."""
        named = row[self._part_column].strip() if self._part_column is not None else ""
        if named and heading_key(named) not in self._parts:
            raise InputError(f"{named} was not graded.{suggestion(named, self._sample.exercises)}")
        for column, (exercise, name) in self._places.items():
            exercise, text = (
                exercise or self._parts.get(heading_key(named), ""),
                row[column].strip(),
            )
            if name == "excused":
                if text.casefold() == "excused":
                    yield "", name, "yes"
            elif text and name == "score":
                yield exercise, name, self._mark(text, exercise)
            elif text:
                yield exercise, name, _unguarded(text)

    def _mark(self, text: str, exercise: str) -> float:
        share = re.fullmatch(r"([\d.,]+) */ *([\d.,]+)", text)
        what, maximum = exercise or "the total", self._sample.maximum(exercise)
        if share and parse_points(share[2], what) != maximum:
            raise InputError(f"{what} is out of {points(maximum)}, but the sheet has {text}.")
        return parse_points(share[1] if share else text, what)


def _owned_rows(
    sheet: Sheet, students: list[Student]
) -> Iterator[tuple[list[str], list[str], Student | None]]:
    """Yield each row with its ids and its student, who is found as for a roster."""
    columns = sheet.columns(*ID_COLUMNS)
    if not columns:
        raise InputError(f"{sheet.path.name} needs a column of ids, headed student_id.")
    ids = [
        tuple(filter(None, (one_line(_unguarded(row[column])) for column in columns)))
        for row in sheet.rows
    ]
    distinct = [each for each in dict.fromkeys(ids) if each]
    paired = pair([Person(list(each)) for each in distinct], students)
    owners = {distinct[person]: students[index] for person, index in paired.items()}
    for row, own in zip(sheet.rows, ids, strict=True):
        yield row, list(own), owners.get(own)


def _add_student(plan: ImportPlan, student: Student, wanted: Wanted, author: str | None) -> None:
    """Add one student's changes to the plan.

    The total comes last, and is set by hand only if the exercises' marks do not explain it.
    """
    after = student
    for exercise in sorted(wanted, key=lambda name: not name):
        standing = [after.score_of(exercise)] if exercise else [student.score, after.score]
        same: dict[str, list] = {
            "score": [round(score, 2) for score in standing if score is not None],
            "comment": [student.manual("comment", exercise)],
            "excused": [student.manual("excused")],
        }
        values = {name: new for name, new in wanted[exercise].items() if new not in same[name]}
        changes = make_changes(after, exercise, values, author)
        after = replace(after, history=[*after.history, *changes])
        plan.changes += changes
        plan.lines += [_in_words(student, change) for change in changes]
        plan.replaced += [
            f"{one_line(student.label)}: {describe_fully(old, student.rubrics)}"
            for old in overwritten(student, changes)
            if old.value is not None
        ]


def _in_words(student: Student, change: Change) -> str:
    what = f"{change.exercise} {change.field}: {describe(change, student.rubrics)}"
    if change.field == "score":
        before = student.score_of(change.exercise) if change.exercise else student.score
        what += "" if before is None else f", in place of {points(before)}"
    return one_line(f"{student.label}: {what}")


def _restore_history(book: Gradebook, sheet: Sheet, students: list[Student]) -> ImportPlan:
    """Return the changes in the history.csv of a lost gradebook, with their authors and times."""
    if book.last_change:
        raise InputError("A history can be imported only into a gradebook with no manual changes.")
    digests = {id: each.record.digest for each in students if each.record for id in each.ids}
    plan = ImportPlan()
    for row in sheet.rows:
        time, author, id, exercise, name, text = map(_unguarded, row)
        value = parse_points(text, f"{id} {exercise}") if name == "score" and text else text or None
        change = Change(id, name, exercise, value, digests.get(id, ""), author, time)
        if not _is_sound(change):
            raise InputError(f"{sheet.path.name}: the change of {time} by {author} is damaged.")
        plan.lines.append(one_line(f"{id}: {describe_fully(change, students[0].rubrics)}"))
        plan.changes.append(change)
    return plan


def _is_sound(change: Change) -> bool:
    """Return whether we could have made the change. Once stored, it can never be taken out."""
    if change.id != EVERYONE:
        fields = PER_EXERCISE if change.exercise else WHOLE
        return change.field in fields and not (isinstance(change.value, float) and change.value < 0)
    return change.field == START or (change.field == ITEM and is_item_value(change.value))


def _unguarded(cell: str) -> str:
    """Return the text of a cell, less the quote that `as_text` puts before a formula."""
    return cell[1:] if cell and cell == as_text(cell[1:]) else cell
