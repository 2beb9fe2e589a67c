"""Each student's standing, worked out from the results, the roster and the manual changes."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..errors import InputError
from ..reports.text import points
from .attention import reasons_to_look
from .gradebook import Change, Gradebook, Mark, Record
from .matching import identify, pair
from .roster import Person
from .rubrics import EVERYONE, Item, Rubric, load_rubrics

_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # on Windows


@dataclass(eq=False)
class Student:
    ids: list[str]
    name: str
    exercises: dict[str, float]  # the points of each exercise and question
    record: Record | None  # perhaps shared with the rest of a group
    submitted: str = ""  # by the roster
    flags: list[str] = field(default_factory=list)
    history: list[Change] = field(default_factory=list)
    report: str = ""  # a path in the output folder
    rubrics: Mapping[str, Rubric] = field(default_factory=dict)  # one for each of `exercises`
    person: Person | None = None  # their row of the roster

    @property
    def id(self) -> str:
        return self.ids[0]

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name not in ("", self.id) else self.id

    @property
    def layout(self) -> str:
        """That of the download, if it is all that says who this is."""
        return self.record.layout if self.record and self.ids == self.record.ids else ""

    @property
    def digest(self) -> str:
        """That of the files that were last graded."""
        return self.record.digest if self.record else ""

    @property
    def max_score(self) -> float:
        return round(sum(self.exercises.values()), 6)

    @property
    def marks(self) -> dict[str, Mark]:
        marks = self.record.marks if self.record else {}
        return {name: marks[name] for name in self.exercises if name in marks}

    @cached_property
    def changes(self) -> dict[tuple[str, str], Change]:
        """Those in force, by field and exercise."""
        latest = {(change.field, change.exercise): change for change in self.history}
        return {
            key: change
            for key, change in latest.items()
            if change.value is not None and change.exercise in ("", *self.exercises)
        }

    def manual(self, field: str, exercise: str = "") -> float | str | None:
        change = self.changes.get((field, exercise))
        return change.value if change else None

    def is_outdated(self, change: Change) -> bool:
        """Whether the student has handed in other files since the change was made."""
        return change.digest != self.digest

    def doubted(self, exercise: str) -> bool:
        """Whether the files or the points have changed since it was marked or commented on."""
        changes = (self.changes.get((field, exercise)) for field in ("score", "items", "comment"))
        maximum = self.maximum(exercise)
        return any(
            c and (self.is_outdated(c) or c.max_score not in (None, maximum)) for c in changes
        )

    def is_written(self, exercise: str) -> bool:
        """Whether it is a written question, which only a person can mark."""
        return exercise in self.rubrics and self.rubrics[exercise].start != "checks"

    def maximum(self, exercise: str) -> float:
        """Return the points of one exercise, or of them all for ""."""
        return self.exercises[exercise] if exercise else self.max_score

    def item_keys(self, exercise: str) -> list[str]:
        """Return the keys of the rubric items that a marker said apply."""
        return str(self.manual("items", exercise) or "").split()

    def items(self, exercise: str) -> list[Item]:
        keys = self.item_keys(exercise)
        return [i for i in self.rubrics[exercise].items.values() if i.key in keys] if keys else []

    def is_by_hand(self, exercise: str) -> bool:
        return ("score", exercise) in self.changes or ("items", exercise) in self.changes

    @property
    def by_hand(self) -> list[str]:
        """The exercises whose manual marks count, or "" for a total, which hides the others."""
        if not self.changes:
            return []
        return [""] if self.is_by_hand("") else [*filter(self.is_by_hand, self.exercises)]

    def automatic(self, exercise: str) -> float | None:
        """Return the mark that the checks gave."""
        mark = self.record.marks.get(exercise) if self.record else None
        return mark.score if mark and mark.status not in ("error", "unmarked") else None

    def hand_mark(self, exercise: str) -> float | None:
        """Return the mark that was given as a number, or else by rubric items.

        One above a maximum that has since been lowered is no mark: a person must give it again.
        """
        maximum = self.maximum(exercise)
        if (given := self.manual("score", exercise)) is not None:
            return float(given) if float(given) <= round(maximum, 2) else None
        keys = self.item_keys(exercise)
        if not keys:
            return None
        return self.rubrics[exercise].mark(keys, maximum, self.automatic(exercise))

    def score_of(self, exercise: str) -> float | None:
        return self.hand_mark(exercise) if self.is_by_hand(exercise) else self.automatic(exercise)

    @property
    def score(self) -> float | None:
        """Before any late penalty. None is not a zero: there is no mark."""
        if self.manual("excused"):
            return None
        if self.is_by_hand(""):
            return self.hand_mark("")
        scores = [self.score_of(name) for name in self.exercises]
        return None if None in scores else round(sum(filter(None, scores)), 6)

    @property
    def status(self) -> str:
        if self.manual("excused"):
            return "excused"
        if self.score is not None:
            return "manual" if self.by_hand else "graded"
        if any(self.hand_mark(name) is None for name in self.by_hand):
            return "unmarked"
        if not self.record:
            return "missing"
        left = {name for name, mark in self.marks.items() if mark.status == "unmarked"}
        waiting = (name for name in self.exercises if self.score_of(name) is None)
        if all(self.is_written(name) or name in left for name in waiting):
            return "unmarked"
        if self.record.reading and self.record.reading.problem:
            return "ungradable"
        errors = any(mark.status == "error" for mark in self.marks.values())
        return "error" if errors else "pending"

    @property
    def attention(self) -> list[str]:
        return reasons_to_look(self)

    def comment(self, exercise: str = "") -> str:
        """Return the comment as the student reads it."""
        change = self.changes.get(("comment", exercise))
        if not change or not change.value:
            return ""
        earlier = "(Written before your latest submission.) " if self.is_outdated(change) else ""
        return f"{earlier}{change.value}"

    @property
    def remarks(self) -> list[str]:
        """The manual marks, rubric items and comments, as the student reads them."""
        if not self.changes:
            return []
        remarks = ["You are excused from this work."] if self.manual("excused") else []
        counted = [] if remarks else self.by_hand
        for name in ("", *self.exercises):
            words = []
            if name in counted and (mark := self.hand_mark(name)) is not None:
                words.append(f"Marked by hand: {points(mark)} of {points(self.maximum(name))}.")
            words += [f"{item.text.rstrip('.')} ({item.points:+g})." for item in self.items(name)]
            if comment := self.comment(name):
                words.append(comment)
            if words:
                remarks.append(" ".join([f"{name}:", *words] if name else words))
        return remarks


def load_students(book: Gradebook) -> list[Student]:
    """Everyone who handed something in or is on the roster, in the order of their ids."""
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
    """By id, or by a name that only one has."""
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
    """By id, made safe and distinct on every file system."""
    spellings = Counter(student.id.casefold() for student in students)
    for student in students:
        stem = re.sub(r"[^\w.@ -]|^[. -]", "_", student.id)[:60]
        if stem != student.id or spellings[stem.casefold()] > 1 or _DEVICES.match(stem):
            stem = f"{hashlib.sha256(student.id.encode()).hexdigest()[:8]}-{stem}"
        student.report = f"reports/{stem}.html"
