"""Turns an error in an author's checks or reference into a message that names the line."""

from __future__ import annotations

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..checks import Check
from ..checks.replaying.chooser import UnreplayableError
from ..checks.replaying.passes import ReplayPass
from ..checks.solution import TooManySequencesError
from ..checks.values import parts_of
from ..course import Exercise
from ..errors import CourseError
from ..parameters import RNG, parameter_for

SEE_DRAWS = "docs/draws.md lists the ways in which a reference may draw."


def place_of(exercise: Exercise) -> str:
    """Return the exercise's file, line and name, with which an error begins."""
    module, node = exercise.course.reference.functions[exercise.name]
    return f"{module.path}, line {node.lineno}: {exercise.name}"


@contextmanager
def placing_errors(exercise: Exercise, check: Check) -> Iterator[None]:
    """Raise any error as a CourseError at the author's innermost line, or else at the check."""
    course = exercise.course
    place = f"{exercise.assignment.folder / 'checks.py'}: {exercise.name}: {check.name}"
    try:
        yield
    except Exception as error:
        if isinstance(error, CourseError) and str(error).startswith(str(course.root)):
            raise  # it begins with its own file
        folders = (course.reference.folder, exercise.assignment.folder)
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).parent in folders]
        line = f"{own[-1].filename}, line {own[-1].lineno}" if own else place
        code = f"`{own[-1].line}`" if own else "the reference"
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, TooManySequencesError):
            cause = (
                f"{error}, which the environment never sees. Use hidden_draw_checks, or runs with "
                f"fewer such draws. If {code} chooses an action, let its branches change nothing "
                f"else. {SEE_DRAWS}"
            )
        elif isinstance(error, UnreplayableError):
            cause = f"{code} cannot be replayed: {error}. {SEE_DRAWS}"
        elif isinstance(error, CourseError):
            line, cause = place, str(error)
        elif isinstance(error, AttributeError) and isinstance(error.obj, ReplayPass):
            cause = (
                f"{code} cannot be replayed. Of `env`, use only reset, step and the two spaces. "
                + SEE_DRAWS
            )
        elif own and _is_attribute_of_none(error) and _uses_rng(exercise, own[-1].line or ""):
            cause = f'"{check.name}" is for functions that draw nothing. Try Frequencies or @check.'
        elif any(frame.name == parts_of.__name__ for frame in frames):
            line, cause = (
                place_of(exercise),
                "return a number, an array, a dict or a tuple of those",
            )
        raise CourseError(f"{line}: {cause}") from error


def _is_attribute_of_none(error: Exception) -> bool:
    return isinstance(error, AttributeError) and error.name is not None and error.obj is None


def _uses_rng(exercise: Exercise, line: str) -> bool:
    return (parameter_for(RNG, exercise.parameters) or RNG) in line
