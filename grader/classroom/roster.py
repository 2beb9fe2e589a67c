"""Who is in the class, by a roster or an LMS's own sheet, and whose work is whose."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ..errors import InputError
from ..reports.text import one_line
from .sheets import Sheet, heading_key, read_sheet

# The first of these that a sheet has is its main id, which is the one in that LMS's downloads.
ID_COLUMNS = (
    *("Identifier", "ID", "Username", "Student ID", "User ID", "OrgDefinedId", "SIS User ID"),
    *("SIS Login ID", "ID number", "Student number", "Login", "Email address", "Email"),
)
NAME_COLUMNS = ("Name", "Full name", "Student", "Student name")
SPLIT_NAME_COLUMNS = ("First name", "Last name", "Surname")
TIME_COLUMNS = ("Submitted", "Last modified (submission)")

_PARTICIPANT = re.compile(r"\D+(\d+)")  # Moodle's Identifier, in any language
_HASHED_LOGIN = re.compile(r"[0-9a-f]{40}")


@dataclass
class Person:
    ids: list[str]
    name: str = ""
    group: str = ""
    submitted: str = ""  # as the sheet spells it
    line: int = 0  # their place among the sheet's rows
    is_test: bool = False  # Canvas's test student, from whom no work is expected


class Work(Protocol):
    """A submission, or a mark, that may be some person's."""

    @property
    def ids(self) -> Sequence[str]: ...
    @property
    def name(self) -> str: ...
    @property
    def layout(self) -> str: ...


def read_class_sheet(path: Path) -> Sheet:
    return read_sheet(path, ID_COLUMNS)


def is_worksheet(sheet: Sheet) -> bool:
    """Whether it is Moodle's. In any language, that starts each row with one word and a number."""
    if sheet.columns(*ID_COLUMNS)[:1] == [0] and not sheet.columns("Identifier"):
        return False
    prefixes = {row[0].strip().rstrip("0123456789") for row in sheet.rows}
    numbered = all(_PARTICIPANT.fullmatch(row[0].strip()) for row in sheet.rows)
    wide = len(sheet.header) > 5 and not sheet.columns("ID")
    return numbered and len(prefixes) == 1 and bool(wide or sheet.columns("Identifier"))


def people_in(sheet: Sheet) -> list[Person]:
    """Rows without an id, such as Canvas's Points Possible, are nobody's."""
    id_columns = sheet.columns(*ID_COLUMNS)
    name_columns = sheet.columns(*NAME_COLUMNS)[:1] or sheet.columns(*SPLIT_NAME_COLUMNS)
    worksheet = is_worksheet(sheet)
    if worksheet and not sheet.columns("Identifier"):
        id_columns, name_columns = [0, *id_columns], [1]
    if not id_columns:
        raise InputError(f"{sheet.path} needs a column of ids, headed student_id, ID or Username.")
    group, time = sheet.columns("Group", "Group name", "Team")[:1], sheet.columns(*TIME_COLUMNS)[:1]
    people: dict[str, Person] = {}
    test_line = _test_student(sheet)
    for line, row in enumerate(sheet.rows):
        ids = [id for column in id_columns if (id := one_line(row[column]).lstrip("#"))]
        if not ids:
            continue
        if worksheet and (participant := _PARTICIPANT.fullmatch(ids[0])):
            ids = [participant[1], *ids]
        name, team, submitted = (
            one_line(" ".join(row[column] for column in columns))
            for columns in (name_columns, group, time)
        )
        person = Person(ids, name, team, submitted.strip("-"), line, line == test_line)
        if people.setdefault(ids[0], person).name != name:
            raise InputError(f"{sheet.path}: two students have the id {ids[0]}.")
    if not people:
        raise InputError(f"{sheet.path} lists no students.")
    return list(people.values())


def pair(people: Sequence[Person], works: Sequence[Work]) -> dict[int, int]:
    """Each person's work, by their places in the two lists. What is ambiguous stays unpaired."""
    paired: dict[int, int] = {}
    teams = _teams(people, works)
    # A Moodle team's number is the group's id, which may well be some participant's too.
    barred = {index for team in teams.values() for index in team if works[index].layout == "moodle"}

    def pair_by(
        of_person: Callable[[Person], Iterable[str]], of_work: Callable[[Work], Iterable[str]]
    ) -> None:
        owners = defaultdict(set)
        for index, person in enumerate(people):
            for key in of_person(person):
                owners[key].add(index)
        taken, claims = {*paired.values(), *barred}, {}
        for index, work in enumerate(works):
            found = {owner for key in of_work(work) if key for owner in owners.get(key, ())}
            if len(found) == 1 and index not in taken:
                claims[index] = found.pop()
        rivals = Counter(claims.values())
        for index, owner in claims.items():
            if rivals[owner] == 1 and _plausible(people[owner], works[index]):
                paired.setdefault(owner, index)

    pair_by(lambda person: person.ids[:1], lambda work: work.ids[:1])
    pair_by(lambda person: map(_key, person.ids), lambda work: map(_key, work.ids))
    # Brightspace's downloads carry no id that its sheets have.
    pair_by(
        lambda person: [_words(person.name)],
        lambda work: [_words(work.name)] if work.layout == "brightspace" else [],
    )
    for index, member in enumerate(people):
        if len(team := teams.get(heading_key(member.group), [])) == 1:
            paired.setdefault(index, team[0])
    return paired


def is_own(person: Person, work: Work) -> bool:
    """Whether work that was paired with the person is in their name, and not their group's."""
    return not person.group or heading_key(person.group) != heading_key(work.name or work.ids[0])


def _test_student(sheet: Sheet) -> int | None:
    """The line of the user that Canvas makes for its Student View.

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
        if _words(name) == "student test" and (line in hashed or not logins[line])
    ]
    last = len(sheet.rows) - 1  # where Canvas puts it
    found = named or ([last] if hashed == [last] else [])
    return found[-1] if found and not cells("SIS User ID")[found[-1]] else None


def _teams(people: Sequence[Person], works: Sequence[Work]) -> dict[str, list[int]]:
    """Only work in a group's name is shared, since a group may be a mere tutorial group."""
    groups = {heading_key(person.group) for person in people} - {""}
    ids = {_key(id) for person in people for id in person.ids}
    teams = defaultdict(list)
    for index, work in enumerate(works):
        name = heading_key(work.name or work.ids[0])
        if name in groups and (work.name or _key(work.ids[0]) not in ids):
            teams[name].append(index)
    return teams


def _plausible(person: Person, work: Work) -> bool:
    """Moodle numbers groups and participants alike, so there the name must agree as well."""
    if work.layout != "moodle" or not (person.name and work.name):
        return True
    shorter, longer = sorted(
        (set(_words(each).split()) for each in (person.name, work.name)), key=len
    )
    return shorter <= longer


def _key(id: str) -> str:
    """A spreadsheet may have saved 007 as 7 or 7.0."""
    number = re.fullmatch(r"0*(\d+)(?:[.,]0)?", id)
    return number[1] if number else unicodedata.normalize("NFKC", id).casefold()


def _words(name: str) -> str:
    """The same for "Doe, Jane" and "jane doe"."""
    plain = re.sub(r"['’]", "", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(sorted(re.findall(r"[^\W_]+", plain)))
