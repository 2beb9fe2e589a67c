"""The answer key of the marking, which builds each solution from the reference and runs it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from itertools import chain
from typing import Any

from ..checks.actions import allows_ties
from ..checks.solution import CarriedSolution, LiveSolution, MistakenSolution, Solution
from ..course import Exercise
from ..course.reference import EditError, Edits
from .answer_key import AnswerKey, Forms, Hypothesis

# A mistake is only a guess at what happened, so it is not worth a long search.
MAX_SEQUENCES_OF_A_MISTAKE = 130
# Forms of a mistake may agree on all the runs so far, and part in a later check.
MAX_CARRIED_FORMS = 3


class LiveKey(AnswerKey):
    """An answer key that runs the reference, with the edits of readings and mistakes."""

    answers_every_case = True
    combines_mistakes = True
    has_code = True

    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise
        self._reference = exercise.course.reference
        self._ties = allows_ties(exercise.checks)
        self.right: Solution = self._live(())
        self._as_written = self.right
        self.carried: tuple[str, ...] = ()
        self._bases: list[Forms] = [()]
        self._hypotheses: dict[str | None, list[Hypothesis]] = {}

    def _live(self, reading: Edits) -> Solution:
        function = self._reference.function(self._exercise.name, reading, ties=self._ties)
        return LiveSolution(function, ties=self._ties)

    def carrying(self, fitting: Sequence[Hypothesis]) -> AnswerKey:
        key, best = copy(self), fitting[0]
        key.carried, key._hypotheses = (*self.carried, *best.names), {}
        bases = [(*each.base, *each.forms) for each in fitting]
        key._bases = [base for n, base in enumerate(bases) if base not in bases[:n]]
        del key._bases[MAX_CARRIED_FORMS:]
        key.right = CarriedSolution(best.solution, self._as_written)
        return key

    def tolerant(self) -> AnswerKey:
        key = copy(self)
        key.right = CarriedSolution(self.right)
        return key

    def other_readings(self, sign: str | None) -> Iterator[Solution]:
        if not self.carried:
            for edits in self._readings(sign):
                yield self._live(edits)
        elif len(self._bases) > 1 or self._readings(sign):
            for base in self._bases:
                for reading in [(), *self._readings(sign)]:
                    if same := self._hypothesis((), (), base, reading):
                        yield CarriedSolution(same.solution, self._as_written)

    def mistakes(self, sign: str | None) -> list[Hypothesis]:
        if sign not in self._hypotheses:
            self._hypotheses[sign] = [
                each for each in self._mistakes(sign) if each.names[0] not in self.carried
            ]
        return self._hypotheses[sign]

    def combine(self, first: Hypothesis, second: Hypothesis) -> Hypothesis | None:
        names = tuple(sorted([*first.names, *second.names]))
        return self._hypothesis(names, (*first.forms, *second.forms), first.base, first.reading)

    def _mistakes(self, sign: str | None) -> Iterator[Hypothesis]:
        settings = [(base, edits) for base in self._bases for edits in [(), *self._readings(sign)]]
        for mistake in self._exercise.course.mistakes.values():
            for edits in mistake.edits_for(self._exercise.name) if mistake.shows_in == sign else ():
                for base, reading in settings:
                    if hypothesis := self._hypothesis((mistake.name,), (edits,), base, reading):
                        yield hypothesis

    def _hypothesis(
        self, names: tuple[str, ...], forms: Forms, base: Forms, reading: Edits
    ) -> Hypothesis | None:
        if function := self._build(reading, (*base, *forms)):
            solution = MistakenSolution(function, MAX_SEQUENCES_OF_A_MISTAKE, self._ties)
            return Hypothesis(names, solution, forms, base, reading)
        return None

    def _build(self, reading: Edits, forms: Forms) -> Callable[..., Any] | None:
        """Return the edited reference, or None if the edits cannot all be made."""
        # An edit may remove what a later one looks for, so the reverse order is tried too.
        for order in (forms, forms[::-1]) if len(forms) > 1 else (forms,):
            edits = [*reading, *chain.from_iterable(order)]
            try:
                return self._reference.function(
                    self._exercise.name, edits, may_hang=True, ties=self._ties
                )
            except (EditError, SyntaxError):
                continue
        return None

    def sources(self) -> list[str]:
        variants = [(), *self._readings("result")]
        return [self._reference.source(self._exercise.name, edits) for edits in variants]

    def _readings(self, sign: str | None) -> list[Edits]:
        """Return the edits of each reading that bears on the checks of that sign."""
        # A test of learned actions compares results as well, so every reading bears on it.
        return [
            edits
            for reading in self._exercise.course.readings.values()
            if sign in (reading.shows_in, "actions")
            for edits in reading.edits_for(self._exercise.name)
        ]
