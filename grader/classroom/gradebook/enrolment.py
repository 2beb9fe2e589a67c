"""Builds the class's students from the submissions, the roster and the manual changes."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ...errors import InputError
from ..lms.matching import identify, pair
from ..lms.roster import Person
from .book import Gradebook
from .records import Change
from .rubrics import EVERYONE, load_rubrics
from .students import Student

LONGEST_REPORT_NAME = 60

_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # on Windows


def load_students(book: Gradebook) -> list[Student]:
    """Return everyone who handed something in or is on the roster, in the order of their ids."""
    with book.reading():
        enrolment, changes = load_enrolment(book), book.changes()
    return enrolment.with_changes(changes)


@dataclass
class Enrolment:
    """The class without its manual changes. It holds while the gradebook's `revision` does."""

    students: list[Student]
    exercises: dict[str, float]
    questions: dict[str, dict[str, Any]]  # the written ones

    def with_changes(self, changes: Mapping[str, list[Change]]) -> list[Student]:
        """Return the students with their changes, and those of whom only changes are left.

        A change made under a roster's id follows the student who then hands in under another.
        """
        rubrics = load_rubrics(self.exercises, self.questions, changes.get(EVERYONE, []))
        main_ids, unclaimed = {student.id for student in self.students}, set(changes) - {EVERYONE}
        claims = Counter(id for student in self.students for id in set(student.ids))
        students = []
        for student in self.students:
            others = (id for id in student.ids if id not in main_ids and claims[id] == 1)
            ids = {student.id, *others}
            history = [change for id in ids for change in changes.get(id, ())]
            history.sort(key=lambda change: change.number or 0)
            students.append(replace(student, history=history, rubrics=rubrics))
            unclaimed -= ids
        for id in unclaimed:
            left = Student([id], "", self.exercises, None, history=changes[id], rubrics=rubrics)
            left.flags = ["No longer on the roster. Their manual changes are kept."]
            students += [left] if left.changes else []
        _name_reports(students)
        return sorted(students, key=lambda student: student.id)


def load_enrolment(book: Gradebook) -> Enrolment:
    """Return the class, with each submission matched to its row of the roster."""
    questions, records = book.get("questions", {}), book.records()
    exercises = book.get("exercises", {}) | {name: q["points"] for name, q in questions.items()}
    people = [Person(**person) for person in book.get("roster", [])]
    paired = pair(people, records)
    claimed = set(paired.values())
    students = []
    for index, person in enumerate(people):
        record = records[paired[index]] if index in paired else None
        if person.is_test and not record:
            continue
        ids, name = identify(person, record)
        students.append(
            Student(ids, name, exercises, record, person.submitted, person.flags, person=person)
        )
    taken = {student.id for student in students}
    for index, record in enumerate(records):
        if index not in claimed:
            id = f"{record.ids[0]} (not on the roster)" if record.ids[0] in taken else record.ids[0]
            flags = ["Matches nobody on the roster, or more than one."] if people else []
            students.append(Student([id], record.name, exercises, record, flags=flags))
    return Enrolment(students, exercises, questions)


def find_student(students: list[Student], wanted: str) -> Student:
    """Return the student with this id, or with a name that only one has."""
    found = [student for student in students if student.id == wanted] or [
        student
        for student in students
        if wanted.casefold() in (key.casefold() for key in (*student.ids, student.name) if key)
    ]
    if len(found) > 1:
        raise InputError(f"{wanted} may be {' or '.join(s.label for s in found)}. Give the id.")
    if not found:
        raise InputError(f"There is no student {wanted}. Use a student_id from gradebook.csv.")
    return found[0]


def _name_reports(students: list[Student]) -> None:
    """Name each student's report by their id, made safe and distinct on every file system."""
    spellings = Counter(student.id.casefold() for student in students)
    for student in students:
        stem = re.sub(r"[^\w.@ -]|^[. -]", "_", student.id)[:LONGEST_REPORT_NAME]
        if stem != student.id or spellings[stem.casefold()] > 1 or _DEVICES.match(stem):
            stem = f"{hashlib.sha256(student.id.encode()).hexdigest()[:8]}-{stem}"
        student.report = f"reports/{stem}.html"
