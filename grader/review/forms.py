"""Turns what a marker sent into changes, unless they would overrule one that was never seen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from werkzeug.datastructures import MultiDict

from ..classroom.gradebook import overrides
from ..classroom.gradebook.overrides import (
    PER_EXERCISE,
    WHOLE,
    Values,
    make_changes,
    overwritten,
    parse_points,
)
from ..classroom.gradebook.records import Change
from ..classroom.gradebook.rubrics import describe_fully
from ..classroom.gradebook.students import Student
from ..errors import InputError
from ..reports.text import points, printable


class Conflict(InputError):
    """Something changed after the marker's page was drawn. Saving again overrules it."""


@dataclass
class MarkForm:
    """The form that marks one exercise or question, or the whole assignment."""

    part: str
    texts: dict[str, str]  # by field, as it stands in the form
    new_text: str = ""  # of a rubric item to add, and to give
    new_points: str = ""
    edited: set[str] = field(default_factory=set)  # the fields that the marker has changed

    @classmethod
    def showing(cls, student: Student, part: str) -> MarkForm:
        """Return the form, filled with the student's manual changes."""
        values = {name: student.manual(name, part) for name in (PER_EXERCISE if part else WHOLE)}
        return cls(part, {name: _as_text(value) for name, value in values.items()})

    @classmethod
    def blank(cls, part: str) -> MarkForm:
        """Return an empty form, as a group's page shows it."""
        return cls(part, dict.fromkeys(PER_EXERCISE, ""))

    def fill(self, sent: MultiDict[str, str]) -> None:
        """Take in what the marker sent from a page that showed this form."""
        for name, shown in self.texts.items():
            text = _as_text(" ".join(sorted(sent.getlist(name))))
            if text != shown:
                self.texts[name] = text
                self.edited.add(name)
        self.new_text, self.new_points = sent.get("new_text", ""), sent.get("new_points", "")

    def over(self, current: MarkForm) -> MarkForm:
        """Return the current form with only this one's edits, so as to undo nobody else's."""
        return replace(self, texts=current.texts | {name: self.texts[name] for name in self.edited})

    def values(self) -> dict[str, float | str | None]:
        """Return the value of each edited field. None clears a field."""
        edits = {name: text for name, text in self.texts.items() if name in self.edited}
        values: dict[str, float | str | None] = {name: text or None for name, text in edits.items()}
        if edits.get("score"):
            values["score"] = parse_points(edits["score"], "The mark")
        return values


def as_seen(student: Student, seen: int) -> Student:
    """Return the student as they stood when the change numbered `seen` was the latest."""
    return replace(student, history=[c for c in student.history if (c.number or 0) <= seen])


def changes_for(
    form: MarkForm, targets: Sequence[tuple[Student, int]], author: str
) -> list[Change]:
    """Return the form's changes for some students, each given with the last change seen of them."""
    values, changes, unseen = form.values(), [], []
    rubrics = dict(targets[0][0].rubrics)
    if form.part and (form.new_text.strip() or form.new_points.strip()):
        rubric, amount = rubrics[form.part], parse_points(form.new_points, "The new item's points")
        item = overrides.new_item(rubric, form.new_text, amount)
        if not rubric.items and rubric.start == "zero" and amount < 0:
            changes.append(overrides.set_start(form.part, "full", author))
        if item.key not in rubric.items:
            changes.append(overrides.set_item(form.part, item.key, item.text, amount, author))
        rubrics[form.part] = replace(rubric, items=rubric.items | {item.key: item})
        values["items"] = f"{form.texts['items']} {item.key}"
    for student, seen in targets:
        student = replace(student, rubrics=rubrics)
        own = make_changes(student, form.part, _without_no_ops(student, form.part, values), author)
        changes += own
        who = f"{student.label}: " if len(targets) > 1 else ""
        unseen += [who + describe_fully(old, rubrics) for old in overwritten(student, own, seen)]
    if unseen:
        raise Conflict("\n".join(["This would overrule a change that you have not seen:", *unseen]))
    return changes


def _without_no_ops(student: Student, part: str, values: Values) -> Values:
    """Return the values, less any that would clear what is already clear."""
    return {
        name: value
        for name, value in values.items()
        if value is not None or student.manual(name, part) is not None
    }


def _as_text(value: float | str | None) -> str:
    return points(value) if isinstance(value, float) else printable(value or "").strip()
