"""One student's standing, worked out from the results, the roster and the manual changes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ...reports.text import points
from ..lms.roster import Person
from .records import Change, Mark, SubmissionRecord
from .rubrics import Item, Rubric


@dataclass(eq=False)
class Student:
    """One member of the class, with their submission and manual changes."""

    ids: list[str]
    name: str
    exercises: dict[str, float]  # the points of each exercise and question
    record: SubmissionRecord | None  # perhaps shared with the rest of a group
    submitted: str = ""  # by the roster
    flags: list[str] = field(default_factory=list)
    history: list[Change] = field(default_factory=list)
    report: str = ""  # a path in the output folder
    rubrics: Mapping[str, Rubric] = field(default_factory=dict)  # one for each of `exercises`
    person: Person | None = None  # their row of the roster

    @property
    def id(self) -> str:
        """The main id, which the tables show."""
        return self.ids[0]

    @property
    def label(self) -> str:
        """The name and the id, or the id alone."""
        return f"{self.name} ({self.id})" if self.name not in ("", self.id) else self.id

    @property
    def layout(self) -> str:
        """The download's layout, if the download is all that says who this is."""
        return self.record.layout if self.record and self.ids == self.record.ids else ""

    @property
    def digest(self) -> str:
        """The digest of the files that were last graded."""
        return self.record.digest if self.record else ""

    @property
    def max_score(self) -> float:
        """The points of all the exercises and questions."""
        return round(sum(self.exercises.values()), 6)

    @property
    def marks(self) -> dict[str, Mark]:
        """The checks' marks for the exercises that now count."""
        marks = self.record.marks if self.record else {}
        return {name: marks[name] for name in self.exercises if name in marks}

    @cached_property
    def changes(self) -> dict[tuple[str, str], Change]:
        """The manual changes that are in force, by field and exercise."""
        latest = {(change.field, change.exercise): change for change in self.history}
        return {
            key: change
            for key, change in latest.items()
            if change.value is not None and change.exercise in ("", *self.exercises)
        }

    def manual(self, field: str, exercise: str = "") -> float | str | None:
        """Return the value that a person gave a field, or None."""
        change = self.changes.get((field, exercise))
        return change.value if change else None

    def is_outdated(self, change: Change) -> bool:
        """Return whether the student has handed in other files since the change was made."""
        return change.digest != self.digest

    def needs_confirming(self, exercise: str) -> bool:
        """Return whether the files or the points changed after it was marked or commented on."""
        changes = (self.changes.get((field, exercise)) for field in ("score", "items", "comment"))
        maximum = self.maximum(exercise)
        return any(
            c and (self.is_outdated(c) or c.max_score not in (None, maximum)) for c in changes
        )

    def is_written(self, exercise: str) -> bool:
        """Return whether it is a written question, which only a person can mark."""
        return exercise in self.rubrics and self.rubrics[exercise].start != "checks"

    def maximum(self, exercise: str) -> float:
        """Return the points of one exercise, or of them all for ""."""
        return self.exercises[exercise] if exercise else self.max_score

    def item_keys(self, exercise: str) -> list[str]:
        """Return the keys of the rubric items that a marker said apply."""
        return str(self.manual("items", exercise) or "").split()

    def items(self, exercise: str) -> list[Item]:
        """Return the rubric items that a marker said apply."""
        keys = self.item_keys(exercise)
        return [i for i in self.rubrics[exercise].items.values() if i.key in keys] if keys else []

    def is_by_hand(self, exercise: str) -> bool:
        """Return whether a person has marked an exercise, or the total for ""."""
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
        """Return an exercise's mark: a person's if there is one, or else the checks'."""
        return self.hand_mark(exercise) if self.is_by_hand(exercise) else self.automatic(exercise)

    @property
    def score(self) -> float | None:
        """The total before any late penalty. None is not a zero: there is no mark."""
        if self.manual("excused"):
            return None
        if self.is_by_hand(""):
            return self.hand_mark("")
        scores = [self.score_of(name) for name in self.exercises]
        return None if None in scores else round(sum(filter(None, scores)), 6)

    @property
    def status(self) -> str:
        """The one word for the student's standing, as in gradebook.csv."""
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
        if self.record.intake and self.record.intake.problem:
            return "ungradable"
        errors = any(mark.status == "error" for mark in self.marks.values())
        return "error" if errors else "pending"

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
