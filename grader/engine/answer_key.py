"""The solutions that an exercise is judged by: its allowed readings, and its known mistakes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import chain
from typing import Any

from ..checks import Check, Finding, Trial
from ..checks.actions import allows_ties
from ..checks.solution import CarriedSolution, LiveSolution, MistakenSolution, Solution
from ..course import Exercise
from ..course.reference import EditError, Edits

# A mistake is only a guess at what happened, so it is not worth a long search.
MAX_SEQUENCES_OF_A_MISTAKE = 130
# Forms of a mistake may agree on all the runs so far, and part in a later check.
MAX_CARRIED_FORMS = 3

Forms = tuple[Edits, ...]  # one form of each of several mistakes


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """The reference with known mistakes, as a guess at what the student's code does."""

    names: tuple[str, ...]  # those that the key does not carry yet
    solution: Solution
    forms: Forms = ()  # of those names
    base: Forms = ()  # of the mistakes that the key carries
    reading: Edits = ()


class AnswerKey:
    """Made anew for each grading, since a solution remembers the runs that it has replayed.

    A key may carry mistakes forward. Its standard, `right`, is then the reference with them.
    """

    def __init__(self, exercise: Exercise) -> None:
        self._exercise = exercise
        self._reference = exercise.course.reference
        self._record = record = exercise.record  # a student's kit has only that
        self._ties = allows_ties(exercise.checks)
        self.right: Solution = record.right() if record else self._live(())
        self._as_written = self.right
        self.carried: tuple[str, ...] = ()
        self.function: Callable[..., Any] | None = None  # the mistaken standard, to call directly
        self._bases: list[Forms] = [()]
        self._recorded_forms: list[CarriedSolution] = []
        self._hypotheses: dict[str | None, list[Hypothesis]] = {}

    def _live(self, reading: Edits) -> Solution:
        function = self._reference.function(self._exercise.name, reading, ties=self._ties)
        return LiveSolution(function, ties=self._ties)

    def carrying(self, fitting: Sequence[Hypothesis]) -> AnswerKey:
        """Return a key whose standard has these mistakes too. All name the same, best first."""
        key, best = copy(self), fitting[0]
        key.carried, key._hypotheses = (*self.carried, *best.names), {}
        if self._record:
            key.right, *key._recorded_forms = (CarriedSolution(each.solution) for each in fitting)
            return key
        bases = [(*each.base, *each.forms) for each in fitting]
        key._bases = [base for n, base in enumerate(bases) if base not in bases[:n]]
        del key._bases[MAX_CARRIED_FORMS:]
        key.function = self._build(best.reading, bases[0])
        key.right = CarriedSolution(best.solution, self._as_written)
        return key

    def tolerant(self) -> AnswerKey:
        """Return a key that passes over any run too long to search, as wrong code's may be."""
        key = copy(self)
        if not self._record:  # a kit's answers do so already
            key.right = CarriedSolution(self.right)
        return key

    def other_readings(self, sign: str | None) -> Iterator[Solution]:
        """Yield the solutions that are as good a standard as `right`."""
        if self._record:
            yield from self._recorded_forms if self.carried else self._record.readings(sign)
        elif not self.carried:
            for edits in self._readings(sign):
                yield self._live(edits)
        elif len(self._bases) > 1 or self._readings(sign):
            for base in self._bases:
                for reading in [(), *self._readings(sign)]:
                    if same := self._hypothesis((), (), base, reading):
                        yield CarriedSolution(same.solution, self._as_written)

    def mistakes(self, sign: str | None) -> list[Hypothesis]:
        """Return each form of each further mistake that shows by that sign, under each reading."""
        if sign not in self._hypotheses:
            self._hypotheses[sign] = [
                each for each in self._mistakes(sign) if each.names[0] not in self.carried
            ]
        return self._hypotheses[sign]

    def combine(self, first: Hypothesis, second: Hypothesis) -> Hypothesis | None:
        """Return the hypothesis that both hold, unless one rewrites what the other changes."""
        if self._record:
            return None
        names = tuple(sorted([*first.names, *second.names]))
        return self._hypothesis(names, (*first.forms, *second.forms), first.base, first.reading)

    def _mistakes(self, sign: str | None) -> Iterator[Hypothesis]:
        if self._record:
            for name, solution in self._record.mistakes(sign):
                yield Hypothesis((name,), solution)
            return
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
        """An edit may remove what a later one looks for, so the reverse order is tried too."""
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


def examine(trial: Trial, check: Check, key: AnswerKey) -> Finding | None:
    """Right code matches some reading, and that reading's test alone bounds its chance to fail.

    Wrong code gets the finding of the reading that it follows furthest.
    """
    finding = check.examine(trial, key.right)
    if not (finding and finding.disagreement):
        return finding
    findings = [finding]
    for reading in key.other_readings(check.sign):
        if not (other := check.examine(trial, reading)):
            return None
        findings.append(other)
    return max(findings, key=lambda each: _progress(check, each))


def _progress(check: Check, finding: Finding) -> tuple[bool, int, int]:
    """A test of draws pools its runs, so the run that it shows says nothing of how far it got."""
    if check.statistical or not finding.run or finding.run.scenario not in check.scenarios:
        return not finding.disagreement, 0, 0
    return True, check.scenarios.index(finding.run.scenario), finding.run.number
