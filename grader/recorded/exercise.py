"""An exercise as a kit checks it: on the recorded cases, and without the withheld checks."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property

from ..checks import Check, Finding, Trial
from ..checks.solution import Solution
from ..course import Exercise
from ..course.model import RECORDED
from .record import Record


class RecordedExercise(Exercise):
    """An exercise of a kit, with its recorded answers."""

    @cached_property
    def record(self) -> Record:
        """Return the exercise's file of answers."""
        return Record(self.course.root / RECORDED / f"{self.name}.zip")

    @cached_property
    def checks(self) -> Sequence[Check]:
        """Return the author's checks, on the recorded cases."""
        declared = self.assignment.checks[self.name] or [_LeftToMarking()]
        return self.record.checks(declared)

    @property
    def checked_points(self) -> float:
        """Return the points of the checks that were not withheld."""
        return self.points - self.record.withheld


def as_checked(exercise: Exercise) -> Exercise:
    """Return the exercise with the checks that can run here. Only in a kit do those differ."""
    if isinstance(exercise, RecordedExercise) or not exercise.course.is_kit:
        return exercise
    return _recorded(exercise)


@cache  # so that its file is read once
def _recorded(exercise: Exercise) -> RecordedExercise:
    return RecordedExercise(exercise.name, exercise.points, exercise.assignment)


class _LeftToMarking(Check):
    """The one check, with no points, of an exercise whose checks are all withheld."""

    def __init__(self) -> None:
        super().__init__("is begun (all checks run at marking)", [], 1, [])

    def examine(self, trial: Trial, solution: Solution) -> Finding | None:
        return None
