"""The solutions that an exercise is judged by: its allowed readings, and its known mistakes."""

from __future__ import annotations

from collections.abc import Iterator

from ..checks.solution import LiveSolution, MistakenSolution, Solution
from ..course import Exercise
from ..course.reference import EditError, Edits

# A mistake is only a guess at what happened, so it is not worth a long search.
MAX_SEQUENCES_OF_A_MISTAKE = 130


class AnswerKey:
    """Made anew for each grading, since a solution remembers the runs that it has replayed."""

    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise
        self._reference = exercise.course.reference
        self._record = record = exercise.record  # a student's kit has only that
        self.right: Solution = (
            record.right() if record else LiveSolution(self._reference.function(exercise.name))
        )

    def other_readings(self, sign: str | None) -> Iterator[Solution]:
        if self._record:
            yield from self._record.readings(sign)
            return
        for edits in self._readings(sign):
            yield LiveSolution(self._reference.function(self._exercise.name, edits))

    def mistakes(self, sign: str | None) -> Iterator[tuple[str, Solution]]:
        """Each form of each mistake that shows by that sign, made under each reading."""
        if self._record:
            yield from self._record.mistakes(sign)
            return
        name, readings = self._exercise.name, [(), *self._readings(sign)]
        for mistake in self._exercise.course.mistakes.values():
            for edits in mistake.edits_for(name) if mistake.shows_in == sign else ():
                for reading in readings:
                    try:
                        function = self._reference.function(name, [*reading, *edits], may_hang=True)
                    except (EditError, SyntaxError):
                        continue  # the reading has rewritten what the mistake would change
                    yield mistake.name, MistakenSolution(function, MAX_SEQUENCES_OF_A_MISTAKE)

    def sources(self) -> list[str]:
        """Return the text of the reference, and of each reading of its result. A kit has none."""
        variants = [] if self._record else [(), *self._readings("result")]
        return [self._reference.source(self._exercise.name, edits) for edits in variants]

    def _readings(self, sign: str | None) -> list[Edits]:
        """A test of learned actions compares results as well, so every reading bears on it."""
        return [
            edits
            for reading in self._exercise.course.readings.values()
            if sign in (reading.shows_in, "actions")
            for edits in reading.edits_for(self._exercise.name)
        ]
