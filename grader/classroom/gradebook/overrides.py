"""Manual marks, comments, extensions and excusals, each kept with who made it and when."""

from __future__ import annotations

import getpass
import math
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime

from ...errors import InputError, suggestion
from ...reports.text import one_line, points, printable
from ..lms.dates import parse_date_or_time, parse_time, to_iso
from .book import Gradebook
from .records import Change
from .rubrics import EVERYONE, ITEM, START, Item, Rubric, item_key, item_value
from .stale import withdraw_stale_exports
from .students import Student

PER_EXERCISE = ("score", "items", "comment")
WHOLE = ("excused", "score", "comment", "extension", "submitted")  # of the whole assignment
MARKS = ("score", "items")  # two ways to give one mark
HISTORY_HEADER = ["time", "by", "student_id", "exercise", "field", "value"]  # of history.csv

Values = Mapping[str, float | str | None]  # by field; None takes the field's change back


def record(book: Gradebook, changes: Iterable[Change]) -> list[str]:
    """Add changes to the history, and return the names of the exports that they made stale.

    The exports go before the changes are committed, so that no kill leaves a stale one behind.
    """
    with book.writing():
        book.add_changes(changes)
        return withdraw_stale_exports(book)


def make_changes(
    student: Student, exercise: str, values: Values, author: str | None
) -> list[Change]:
    """Return the changes that give a student these values, or raise InputError."""
    if exercise and exercise not in student.exercises:
        raise InputError(f"{exercise} was not graded.{suggestion(exercise, student.exercises)}")
    _refuse_contradictions(student, exercise, values)
    digest, changes = student.digest, []
    for field, value in values.items():
        if value is not None:
            value = _checked(student, field, exercise, value)
        elif student.manual(field, exercise) is None:
            place = exercise or "the total"
            raise InputError(f"{student.label} has no {field} to clear for {place}.")
        maximum = student.maximum(exercise) if field == "score" else None
        changes.append(
            Change(student.id, field, exercise, value, digest, author_of(author), _now(), maximum)
        )
    return changes


def overwritten(student: Student, changes: Iterable[Change], seen: int = 0) -> list[Change]:
    """Return the changes, made since the one numbered `seen`, that these would overrule."""
    latest = {(old.field, old.exercise): old for old in student.history}
    found = {}
    for new in changes:
        if student.manual(new.field, new.exercise) == new.value:
            continue
        for field in MARKS if new.field in MARKS else [new.field]:
            old = latest.get((field, new.exercise))
            if old and (old.number or 0) > seen:
                found[old.number] = old
    return list(found.values())


def set_item(
    exercise: str, key: str, text: str, amount: float | None, author: str | None
) -> Change:
    """Return the change that sets a rubric's item or, with no points, removes it."""
    if not one_line(text):
        raise InputError("A rubric item needs a description.")
    value = item_value(key, one_line(text), None if amount is None else round(amount, 2))
    return Change(EVERYONE, ITEM, exercise, value, "", author_of(author), _now())


def set_start(exercise: str, start: str, author: str | None) -> Change:
    """Return the change that sets the mark from which a rubric starts."""
    return Change(EVERYONE, START, exercise, start, "", author_of(author), _now())


def new_item(rubric: Rubric, text: str, amount: float) -> Item:
    """Return the item to add. Two markers who add the same one at once get a single item."""
    text = one_line(text)
    for item in rubric.items.values():
        if item.text == text:
            if item.points != round(amount, 2):
                raise InputError(f"The rubric already has “{text}”, with {item.points:+g}.")
            return item
    key = item_key(text)
    while key in rubric.items:  # an item that once had this wording
        key = item_key(key)
    return Item(key, text, amount)


def parse_points(text: str, what: str) -> float:
    """Read a number with either decimal mark, and with a typographer's minus too."""
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").replace(",", ".")
    with suppress(ValueError):
        if math.isfinite(number := float(plain)):
            return number
    raise InputError(f"{what}: expected a number, but found {text!r}.")


def author_of(given: str | None) -> str:
    """Return the given name, or else the user's login."""
    try:
        return one_line(given or getpass.getuser())
    except (OSError, KeyError):  # a container's user may have no name
        return "unknown"


def _refuse_contradictions(student: Student, exercise: str, values: Values) -> None:
    for field in values:
        if exercise and field not in PER_EXERCISE:
            raise InputError(
                f"--{field} applies to the whole assignment, so leave out --only. "
                "To waive one exercise, give it its full --score."
            )
    if all(values.get(field) is None for field in MARKS):
        return
    if values.get("excused", student.manual("excused")):
        raise InputError(
            f"{student.label} is excused, so a mark would not count. Clear that first "
            "(--clear excused)."
        )
    if exercise and student.is_by_hand(""):
        raise InputError(
            f"{student.label} has a total set by hand, which would hide this. Clear that first "
            "(--clear score)."
        )


def _checked(student: Student, field: str, exercise: str, value: float | str) -> float | str:
    if field == "score":
        maximum = student.maximum(exercise)
        if not 0 <= float(value) <= round(maximum, 2):
            raise InputError(
                f"The mark for {exercise or 'the total'}: expected 0 to {points(maximum)}, "
                f"but found {value:g}."
            )
        return round(float(value), 2)
    if field == "items":
        rubric, keys = student.rubrics[exercise], sorted({*str(value).split()})
        if not rubric.items.keys() >= {*keys}:
            raise InputError("One of these rubric items has been removed.")
        if rubric.base(student.maximum(exercise), student.automatic(exercise)) is None:
            raise InputError(f"The checks gave no mark for {exercise} to adjust. Give a number.")
        return " ".join(keys)
    if field in ("extension", "submitted"):
        try:
            # Work that came on a day did not come in its last second, so that stays a date.
            return to_iso((parse_time if field == "extension" else parse_date_or_time)(str(value)))
        except ValueError as error:
            raise InputError(f"--{field}: {error}.") from error
    return printable(str(value))


def _now() -> str:
    return datetime.now().astimezone().isoformat(" ", "seconds")
