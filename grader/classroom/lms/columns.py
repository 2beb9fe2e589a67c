"""Tells whose sheet it is, and which of its columns identify students and give their times."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ...errors import InputError
from .moodle import Worksheet, find_worksheet
from .sheets import Sheet, is_email

# The first of these that a sheet has is its main id, which is the one in that LMS's downloads.
ID_COLUMNS = (
    *("Identifier", "canvas_user_id", "ID", "Username", "Student ID", "User ID", "OrgDefinedId"),
    *("SIS User ID", "SIS Login ID", "login_id", "ID number", "Student number", "Login"),
    *("Email address", "Email", "roster_identifier", "github_username", "student_repository_name"),
)
NAME_COLUMNS = ("Name", "Full name", "Student", "Student name")
SPLIT_NAME_COLUMNS = ("First name", "Last name", "Surname")
GROUP_COLUMNS = ("Group", "Group name", "Team")
TIME_COLUMNS = ("Submitted", "Last modified (submission)", "submission_timestamp")
EXTENSION_COLUMNS = ("Extension", "Due date", "Deadline")
MARK_COLUMNS = ("Grade", "Score", "Mark")

_BLACKBOARD_HEADING = re.compile(r".*\|\d+", re.DOTALL)
_NUMBERED_ID = re.compile(r"#?[\w.-]*\d[\w-]*")


@dataclass
class Columns:
    """The places of a sheet's columns. None is one that it lacks."""

    lms: str  # "canvas", "moodle", "blackboard", "brightspace", or "" for any other sheet
    ids: list[int]  # the main one first
    names: list[int]  # one, or the parts in order
    group: int | None = None
    submitted: int | None = None
    extension: int | None = None
    handle: int | None = None  # on GitHub
    required: list[int] = field(default_factory=list)  # by the LMS's import, besides those above
    worksheet: Worksheet | None = None

    @property
    def identity(self) -> set[int]:
        """The columns that every upload has."""
        return {*self.ids, *self.names, *self.required}


def find_columns(sheet: Sheet) -> Columns:
    """Return the places of a sheet's columns, or raise InputError if none holds ids.

    English headings are known by name. In other languages, the sheet's structure decides.
    """
    found = Columns(
        lms="",
        ids=sheet.columns(*ID_COLUMNS),
        names=sheet.columns(*NAME_COLUMNS)[:1] or sheet.columns(*SPLIT_NAME_COLUMNS),
        group=sheet.column(*GROUP_COLUMNS),
        submitted=sheet.column(*TIME_COLUMNS),
        extension=sheet.column(*EXTENSION_COLUMNS),
        handle=sheet.column("github_username"),
    )
    last = len(sheet.header) - 1
    if len(sheet.columns("ID", "Section")) == 2 and sheet.columns("Student", "LastName"):
        found.lms = "canvas"
        found.required = sheet.columns("Integration ID", "Root Account", "Section")
    elif sheet.columns("canvas_user_id"):  # the CSV of a set of groups
        found.lms = "canvas"
    elif set(sheet.cells(last)) == {"#"}:
        _as_brightspace(sheet, found, last)
    elif any(_BLACKBOARD_HEADING.fullmatch(heading.strip()) for heading in sheet.header):
        _as_blackboard(sheet, found)
    elif worksheet := find_worksheet(sheet):
        _as_moodle(sheet, found, worksheet)
    emails = [index for index in range(last + 1) if _holds_emails(sheet, index)]
    numbered = _numbered_ids(sheet, found) if set(found.ids) <= set(emails) else []
    found.ids = list(dict.fromkeys([*found.ids, *numbered, *emails[:1]]))
    if not found.ids:
        raise InputError(f"{sheet.path} needs a column of ids, headed student_id, ID or Username.")
    return found


def _as_moodle(sheet: Sheet, found: Columns, worksheet: Worksheet) -> None:
    found.lms, found.worksheet = "moodle", worksheet
    identity = range(2, worksheet.status or 0)
    numbers = [index for index in identity if _holds_ids(sheet, index)]
    found.ids = [0, *found.ids, *numbers]
    found.names = [] if worksheet.name is None else [worksheet.name]
    found.group, found.submitted = worksheet.group, worksheet.submitted
    found.extension = worksheet.due
    found.required = [each for each in (worksheet.maximum, worksheet.graded) if each is not None]


def _as_brightspace(sheet: Sheet, found: Columns, last: int) -> None:
    """Fill in Brightspace's columns: ids that start with #, then names, and last a column of #."""
    found.lms, found.required = "brightspace", [last]
    hashed = [i for i in range(last) if any(cell.startswith("#") for cell in sheet.cells(i))]
    found.ids += hashed
    if not found.names and hashed:
        names = range(hashed[-1] + 1, min(hashed[-1] + 3, last))
        is_name = [re.search(r"[\d@]", "".join(sheet.cells(index))) is None for index in names]
        if is_name == [True, True] and all(any(sheet.cells(index)) for index in names):
            found.names = [names[1], names[0]]


def _as_blackboard(sheet: Sheet, found: Columns) -> None:
    """Fill in Blackboard's columns, which start with last name, first name, username and id."""
    found.lms = "blackboard"
    leading = [not _BLACKBOARD_HEADING.fullmatch(each.strip()) for each in sheet.header[:4]]
    if not sheet.columns("Username") and leading[:3] == [True, True, True]:
        found.ids = [2, 3] if leading[3:] == [True] and _holds_ids(sheet, 3) else [2]
        found.names = [1, 0]


def _numbered_ids(sheet: Sheet, found: Columns) -> list[int]:
    """Return the first column that looks like ids, for a sheet whose headings are not known."""
    row_numbers = [str(number + 1) for number in range(len(sheet.rows))]
    known = {found.group, found.submitted, found.extension, *sheet.columns(*MARK_COLUMNS)}
    for index in range(len(sheet.header)):
        if index not in known and _holds_ids(sheet, index) and sheet.cells(index) != row_numbers:
            return [index]
    return []


def _holds_ids(sheet: Sheet, index: int) -> bool:
    """Return whether a column's cells are distinct, and all look like ids.

    A heading that looks like an id itself is a student, in a file that has no header.
    """
    cells = sheet.cells(index)
    is_headed = not re.search(r"\d", sheet.header[index])
    are_distinct = len(set(cells)) == len(cells) > 0
    return is_headed and are_distinct and all(map(_NUMBERED_ID.fullmatch, cells))


def _holds_emails(sheet: Sheet, index: int) -> bool:
    cells = list(filter(None, sheet.cells(index)))
    are_distinct = len(set(cells)) == len(cells) > 0  # and so not their tutors' addresses
    return are_distinct and all(map(is_email, cells)) and not is_email(sheet.header[index])
