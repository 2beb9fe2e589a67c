"""The solutions that an exercise is judged by: its allowed readings, and its known mistakes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

from ..checks import Check, Finding, Trial
from ..checks.solution import Solution
from ..course.reference import Edits

Forms = tuple[Edits, ...]  # one form of each of several mistakes


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """The reference with known mistakes, as a guess at what the student's code does."""

    names: tuple[str, ...]  # those that the key does not carry yet
    solution: Solution
    forms: Forms = ()  # of those names
    base: Forms = ()  # of the mistakes that the key carries
    reading: Edits = ()


class AnswerKey(Protocol):
    """All that the engine may ask of the reference: live at marking, and recorded in a kit.

    A key may carry mistakes forward. Its standard, `right`, is then the reference with them.
    """

    # Whether it answers fresh cases and simpler settings, and not only a sample of small cases.
    answers_every_case: ClassVar[bool]
    # Whether it knows mistakes together, and in the checks of every sign.
    combines_mistakes: ClassVar[bool]
    # Whether the reference's functions can be called, as a right helper is.
    has_code: ClassVar[bool]

    right: Solution
    carried: tuple[str, ...]  # the names of the mistakes that `right` has

    def carrying(self, fitting: Sequence[Hypothesis]) -> AnswerKey:
        """Return a key whose standard has these mistakes too. All name the same, best first."""

    def tolerant(self) -> AnswerKey:
        """Return a key that passes over any run too long to search, as wrong code's may be."""

    def other_readings(self, sign: str | None) -> Iterator[Solution]:
        """Yield the solutions that are as good a standard as `right`."""

    def mistakes(self, sign: str | None) -> list[Hypothesis]:
        """Return each form of each further mistake that shows by that sign, under each reading."""

    def combine(self, first: Hypothesis, second: Hypothesis) -> Hypothesis | None:
        """Return the hypothesis that both hold, or None if the key cannot put them together."""

    def sources(self) -> list[str]:
        """Return the text of the reference and of each reading of its result, if it has code."""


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
