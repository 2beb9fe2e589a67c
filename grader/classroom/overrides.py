"""Manual marks, comments, extensions and excusals, each kept with who made it and when."""

from __future__ import annotations

import getpass
from datetime import datetime

from ..errors import InputError, suggestion
from ..reports.text import points, printable
from .dates import parse_time
from .gradebook import Change
from .students import Student

PER_EXERCISE = ("score", "comment")


def make_changes(
    student: Student, exercise: str, values: dict[str, float | str | None], author: str | None
) -> list[Change]:
    """A value of None takes back the change of that field."""
    if exercise and exercise not in student.exercises:
        raise InputError(f"{exercise} was not graded.{suggestion(exercise, student.exercises)}")
    _refuse_contradictions(student, exercise, values)
    digest = student.record.digest if student.record else ""
    now = datetime.now().astimezone().isoformat(" ", "seconds")
    changes = []
    for field, value in values.items():
        place = exercise if field in PER_EXERCISE else ""
        if value is not None:
            value = _checked(student, field, place, value)
        elif student.manual(field, place) is None:
            raise InputError(f"{student.label} has no {field} to clear for {place or 'the total'}.")
        maximum = student.maximum(place) if field == "score" else None
        changes.append(
            Change(student.id, field, place, value, digest, _author(author), now, maximum)
        )
    return changes


def _refuse_contradictions(
    student: Student, exercise: str, values: dict[str, float | str | None]
) -> None:
    for field in values:
        if exercise and field not in PER_EXERCISE:
            raise InputError(
                f"--{field} applies to the whole assignment, so leave out --only. "
                "To waive one exercise, give it its full --score."
            )
    if values.get("score") is not None and values.get("excused", student.manual("excused")):
        raise InputError(
            f"{student.label} is excused, so a score would not count. Add --clear excused."
        )


def _checked(student: Student, field: str, exercise: str, value: float | str) -> float | str:
    if field == "score":
        maximum = student.maximum(exercise)
        if not 0 <= float(value) <= maximum:
            raise InputError(f"--score: expected 0 to {points(maximum)}, but found {value}.")
        if exercise and student.manual("score") is not None:
            raise InputError("A total set by hand would hide this. Use --clear score first.")
        return round(float(value), 2)
    if field in ("extension", "submitted"):
        try:
            return parse_time(str(value)).isoformat(" ")
        except ValueError as error:
            raise InputError(f"--{field}: {error}.") from error
    return printable(str(value))


def _author(given: str | None) -> str:
    try:
        return printable(given or getpass.getuser())
    except (OSError, KeyError):  # a container's user may have no name
        return "unknown"
