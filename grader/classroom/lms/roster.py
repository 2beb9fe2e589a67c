"""Who is in the class, by a roster or an LMS's own sheet."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import InputError
from ...reports.text import one_line
from . import moodle
from .columns import ID_COLUMNS, SPLIT_NAME_COLUMNS, Columns, find_columns
from .dates import column_to_iso
from .sheets import Sheet, read_sheet

DRAFT = "Moodle has this as a draft, which was never submitted for grading."

_HASHED_LOGIN = re.compile(r"[0-9a-f]{40}")


@dataclass
class Person:
    """One row of a roster. A time is in ISO form, unless it could not be read."""

    ids: list[str]  # the main one first, which is the one in the LMS's downloads
    name: str = ""
    group: str = ""
    submitted: str = ""
    line: int = 0  # their index among the sheet's rows, from 0
    is_test: bool = False  # Canvas's test student, from whom no work is expected
    lms: str = ""  # such as "canvas", or "" for a sheet of no known LMS
    extension: str = ""  # their own deadline
    handle: str = ""  # on GitHub
    is_draft: bool = False
    is_locked: bool = False  # the LMS would not take a mark

    @property
    def flags(self) -> list[str]:
        """What the instructor should know of this row."""
        return [DRAFT] if self.is_draft else []


def read_class_sheet(path: Path) -> Sheet:
    """Return a sheet that has a row for each student."""
    return read_sheet(path, ID_COLUMNS)


def people_in(sheet: Sheet, columns: Columns | None = None) -> list[Person]:
    """Return the students that a sheet lists.

    Rows without an id, such as Canvas's Points Possible, are nobody's.
    """
    if not sheet.rows:
        raise InputError(f"{sheet.path} lists no students.")
    columns = columns or find_columns(sheet)
    rows = [_person(sheet, columns, line) for line in range(len(sheet.rows))]
    listed = [person for person in rows if person.ids]
    if not listed:
        raise InputError(f"{sheet.path} lists no students.")
    times = column_to_iso([text for each in listed for text in (each.submitted, each.extension)])
    test_line = _test_student(sheet)
    people: dict[str, Person] = {}
    for person, submitted, extension in zip(listed, times[::2], times[1::2], strict=True):
        person.submitted, person.extension = submitted, extension
        person.is_test = person.line == test_line
        first = people.setdefault(person.ids[0], person)
        if first.name != person.name:
            raise InputError(f"{sheet.path}: two students have the id {person.ids[0]}.")
        if replace(person, line=first.line) != first:
            raise InputError(
                f"{sheet.path}: the id {person.ids[0]} is on two rows that differ. Keep one."
            )
    return list(people.values())


def name_words(name: str) -> list[str]:
    """Return a name's words, the same for "Doe, Jane" and "jane doe"."""
    plain = re.sub(r"['’]", "", unicodedata.normalize("NFKC", name).casefold())
    return sorted(re.findall(r"[^\W_]+", plain))


def _person(sheet: Sheet, columns: Columns, line: int) -> Person:
    def cell(index: int | None) -> str:
        return "" if index is None else one_line(sheet.rows[line][index])

    person = Person(
        ids=[id for index in columns.ids if (id := cell(index).lstrip("#"))],
        name=" ".join(map(cell, columns.names)).strip(),
        group=cell(columns.group),
        submitted=cell(columns.submitted).strip("-"),
        line=line,
        lms=columns.lms,
        extension=cell(columns.extension).strip("-"),
        handle=cell(columns.handle),
    )
    if worksheet := columns.worksheet:
        # Moodle's sheet has "Participant 123" where its download has 123.
        person.ids.insert(0, re.sub(r"\D", "", person.ids[0]))
        status = cell(worksheet.status)
        person.extension = moodle.extension_in(status) or person.extension
        person.is_draft = moodle.is_draft(status)
        person.is_locked = cell(worksheet.changeable).lower() in moodle.WORDS_FOR_NO
    return person


def _test_student(sheet: Sheet) -> int | None:
    """Return the line of the user that Canvas makes for its Student View, if there is one.

    It has no SIS id, and its login is a hash. Its name may be translated or be a real student's,
    and a school may hash every login, so no one sign is enough.
    """
    if len(sheet.columns("ID", "Section")) < 2:
        return None

    def cells(*headings: str) -> list[str]:
        columns = sheet.columns(*headings)
        return [" ".join(row[column] for column in columns).strip() for row in sheet.rows]

    logins = cells("SIS Login ID")
    hashed = [line for line, login in enumerate(logins) if _HASHED_LOGIN.fullmatch(login)]
    named = [
        line
        for line, name in enumerate(cells("Student", *SPLIT_NAME_COLUMNS))
        if name_words(name) == ["student", "test"] and (line in hashed or not logins[line])
    ]
    last = len(sheet.rows) - 1  # where Canvas puts it
    found = named or ([last] if hashed == [last] else [])
    return found[-1] if found and not cells("SIS User ID")[found[-1]] else None
