"""Says why no answer to an exercise was found."""

from __future__ import annotations

from dataclasses import replace

from ..course import Exercise
from ..results import ExerciseResult
from ..submission import Submission
from .verdicts import ungraded

NAMES_SHOWN = 4


def not_found(exercise: Exercise, submission: Submission) -> ExerciseResult:
    """Return the result of an exercise that the submission does not define."""
    close = next(iter(submission.near_misses(exercise.name)), "")
    message = _why_missing(exercise.name, close, submission)
    return replace(ungraded(exercise, "not_started", message), misnamed_as=close)


def _why_missing(name: str, close: str, submission: Submission) -> str:
    if submission.is_nested(name):
        return f"`{name}` is indented inside something else. Define it at the top level."
    hint = f" If `{close}` is meant to be it, rename that." if close else ""
    if submission.is_live:
        return f"There is no function `{name}` yet.{hint or ' Run its cell first.'}"
    return f"No function named `{name}` was found.{hint}"


def note_misplaced_work(exercise: Exercise, submission: Submission) -> None:
    """Tell the student and the instructor a likely reason why an exercise has no answer."""
    if cell := submission.in_text_cell(exercise.name):
        note = (
            f"`{exercise.name}` is written in {cell}, which is a Markdown or raw cell and never "
            "runs. Make it a code cell."
        )
        submission.note(note, flag=True)
    elif not submission.is_live and _has_no_exercise(exercise, submission):
        names = [f"`{name[:60]}`" for name in submission.defined_names()]
        if more := names[NAMES_SHOWN:]:
            names[NAMES_SHOWN:] = [f"and {len(more)} more"]
        note = (
            f"This work has none of the course's functions. It defines "
            f"{', '.join(names) or 'no function at all'}. Is it the right file? "
            "Each answer needs the name that its stub has."
        )
        submission.note(note, flag=True)


def _has_no_exercise(exercise: Exercise, submission: Submission) -> bool:
    names = exercise.course.exercises
    if names.keys() & submission.defined_names():  # nearly always, and it is quick to see
        return False
    ways = (submission.in_text_cell, submission.find, submission.guesses)
    return not any(look_for(name) for name in names for look_for in ways)
