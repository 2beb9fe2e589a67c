"""Each student's standing, worked out from the results, the roster and the manual changes."""

from __future__ import annotations

import hashlib
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from ..errors import InputError
from ..reports.text import points
from .gradebook import Change, Gradebook, Mark, Record
from .roster import Person, is_own, pair

_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # on Windows


@dataclass(eq=False)
class Student:
    ids: list[str]
    name: str
    exercises: dict[str, float]  # the points of each
    record: Record | None  # perhaps shared with the rest of a group
    submitted: str = ""  # by the roster
    flags: list[str] = field(default_factory=list)
    history: list[Change] = field(default_factory=list)
    report: str = ""  # a path in the output folder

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

    def score_of(self, exercise: str) -> float | None:
        if (manual := self.manual("score", exercise)) is not None:
            return self._if_possible(float(manual), exercise)
        mark = self.record.marks.get(exercise) if self.record else None
        return mark.score if mark and mark.status != "error" else None

    @property
    def score(self) -> float | None:
        """Before any late penalty. None is not a zero: there is no mark."""
        if self.manual("excused"):
            return None
        if (manual := self.manual("score")) is not None:
            return self._if_possible(float(manual), "")
        scores = [self.score_of(name) for name in self.exercises]
        return None if None in scores else round(sum(filter(None, scores)), 6)

    def maximum(self, exercise: str) -> float:
        """Return the points of one exercise, or of them all for ""."""
        return self.exercises[exercise] if exercise else self.max_score

    def _if_possible(self, mark: float, exercise: str) -> float | None:
        """A mark above a maximum that has since been lowered is for a person to give again."""
        return mark if mark <= round(self.maximum(exercise), 2) else None

    @property
    def has_manual_mark(self) -> bool:
        return any(field == "score" for field, _ in self.changes)

    @property
    def _manual_marks(self) -> dict[str, float]:
        """Those that count, by exercise: a total hides the others."""
        marks = {
            exercise: float(change.value or 0)
            for (field, exercise), change in self.changes.items()
            if field == "score"
        }
        return {"": marks[""]} if "" in marks else marks

    def is_outdated(self, change: Change) -> bool:
        """Whether the student has handed in other files since the change was made."""
        return change.digest != (self.record.digest if self.record else "")

    @property
    def status(self) -> str:
        if self.manual("excused"):
            return "excused"
        if self.score is not None:
            return "manual" if self.has_manual_mark else "graded"
        if any(self._if_possible(mark, name) is None for name, mark in self._manual_marks.items()):
            return "unmarked"
        if not self.record:
            return "missing"
        if self.record.reading and self.record.reading.problem:
            return "ungradable"
        errors = any(mark.status == "error" for mark in self.marks.values())
        return "error" if errors else "pending"

    @property
    def attention(self) -> list[str]:
        """Why an instructor should look. A manual mark for the work as it stands settles it."""
        status, record = self.status, self.record
        reasons = self._errors() if status == "error" else []
        if doubts := self._doubts():
            reasons += doubts
        elif status == "excused" or self.manual("score") is not None:
            return [] if record else self.flags
        if not record:
            reasons += self.flags
            return reasons if status == "manual" else [*reasons, "Nothing is in the download."]
        reasons += [*self.flags, *record.entry.flags]
        if not record.present:
            reasons.append("Not in the latest download. The earlier result is kept.")
        if status == "pending":
            reasons.append("Not graded yet.")
        if record.reading:
            reasons += record.reading.flags
            reasons += [record.reading.problem] if status == "ungradable" else []
        reasons += [flag for mark in self.marks.values() for flag in mark.flags]
        if status == "graded" and {mark.status for mark in self.marks.values()} == {"not_started"}:
            reasons.append("No exercise was started. It may be the wrong file.")
        return list(dict.fromkeys(reasons))

    def _doubts(self) -> list[str]:
        """Return a sentence for each way in which events have overtaken a manual change."""
        outdated = {key[0] for key, change in self.changes.items() if self.is_outdated(change)}
        doubts = []
        if "score" in outdated:
            doubts.append("The submission changed after it was marked by hand.")
        elif "comment" in outdated:
            doubts.append("The submission changed after it was commented on.")
        for exercise, mark in self._manual_marks.items():
            then, now = self.changes["score", exercise].max_score, self.maximum(exercise)
            given = f"The manual mark of {points(mark)} for {exercise or 'the total'}"
            if self._if_possible(mark, exercise) is None:
                doubts.append(f"{given} is above the maximum, now {points(now)}. Give it again.")
            elif then is not None and then != now:
                doubts.append(f"{given} was out of {points(then)}, and is now of {points(now)}.")
        return doubts

    def _errors(self) -> list[str]:
        """Return a sentence for each cause that left exercises without a mark."""
        exercises = defaultdict(list)
        for name, mark in self.marks.items():
            if self.score_of(name) is None:
                exercises[mark.error_cause.rstrip(".")].append(name)
        sentences = []
        for cause, (first, *others) in exercises.items():
            names = f"{first} and {len(others)} more" if others else first
            sentences.append(f"No mark for {names}: {cause}.")
        return [*sentences, "The next run tries again."]

    def comment(self, exercise: str = "") -> str:
        """Return the comment as the student reads it."""
        change = self.changes.get(("comment", exercise))
        if not change or not change.value:
            return ""
        earlier = "(Written before your latest submission.) " if self.is_outdated(change) else ""
        return f"{earlier}{change.value}"

    @property
    def remarks(self) -> list[str]:
        """The manual marks and comments, as the student reads them."""
        remarks = ["You are excused from this work."] if self.manual("excused") else []
        for exercise, maximum in {"": self.max_score, **self.exercises}.items():
            words = []
            score = self._manual_marks.get(exercise)
            if score is not None and self.score is not None:
                words.append(f"Marked by hand: {points(score)} of {points(maximum)}.")
            if comment := self.comment(exercise):
                words.append(comment)
            if words:
                remarks.append(" ".join([f"{exercise}:", *words] if exercise else words))
        return remarks


def load_students(book: Gradebook) -> list[Student]:
    """Everyone who handed something in or is on the roster, in the order of their ids."""
    exercises, records = book.get("exercises", {}), book.records()
    people = [Person(**person) for person in book.get("roster", [])]
    paired = pair(people, records)
    claimed = set(paired.values())
    students = []
    for index, person in enumerate(people):
        record = records[paired[index]] if index in paired else None
        if person.is_test and not record:
            continue
        ids, name = person.ids, person.name
        if record and is_own(person, record):
            ids, name = list(dict.fromkeys([*record.ids, *ids])), name or record.name
        students.append(Student(ids, name, exercises, record, person.submitted))
    taken = {student.id for student in students}
    for index, record in enumerate(records):
        if index not in claimed:
            id = f"{record.ids[0]} (not on the roster)" if record.ids[0] in taken else record.ids[0]
            flags = ["Matches nobody on the roster, or more than one."] if people else []
            students.append(Student([id], record.name, exercises, record, flags=flags))
    students += _add_history(students, book.changes(), exercises)
    _name_reports(students)
    return sorted(students, key=lambda student: student.id)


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


def _add_history(
    students: list[Student], changes: dict[str, list[Change]], exercises: dict[str, float]
) -> list[Student]:
    """Give each student their changes, and return those of whom only changes are left.

    A change made under a roster's id follows the student who then hands in under another.
    """
    main_ids, unclaimed = {student.id for student in students}, set(changes)
    claims = Counter(id for student in students for id in set(student.ids))
    for student in students:
        ids = {student.id, *(id for id in student.ids if id not in main_ids and claims[id] == 1)}
        history = (change for id in ids for change in changes.get(id, ()))
        student.history = sorted(history, key=lambda change: change.number or 0)
        unclaimed -= ids
    flags = ["No longer on the roster. Their manual changes are kept."]
    left = (Student([id], "", exercises, None, "", flags, changes[id]) for id in unclaimed)
    return [student for student in left if student.changes]


def _name_reports(students: list[Student]) -> None:
    """By id, made safe and distinct on every file system."""
    spellings = Counter(student.id.casefold() for student in students)
    for student in students:
        stem = re.sub(r"[^\w.@ -]|^[. -]", "_", student.id)[:60]
        if stem != student.id or spellings[stem.casefold()] > 1 or _DEVICES.match(stem):
            stem = f"{hashlib.sha256(student.id.encode()).hexdigest()[:8]}-{stem}"
        student.report = f"reports/{stem}.html"
