"""The one loop that runs an exercise's checks, for marking, the audit and proofreading."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..checks import Check, Finding
from ..course.trial import ExerciseTrial
from .answer_key import AnswerKey, examine
from .keys import key_for

Examiner = Callable[[ExerciseTrial, Check, AnswerKey], Finding | None]


def each_check(
    trial: ExerciseTrial, key: AnswerKey, examiner: Examiner = examine
) -> Iterator[tuple[Check, Finding | None]]:
    """Run the checks in order, and yield each with its finding. The caller may stop at any point.

    A check that passes joins `trial.passed`. One that needs a failed check is not run, and so
    neither passes nor has a finding.
    """
    for check in trial.exercise.checks:
        finding = None
        if trial.passed.issuperset(check.needs):
            finding = examiner(trial, check, key)
            if finding is None:
                trial.passed.add(check.name)
        yield check, finding


def passes_all(trial: ExerciseTrial, examiner: Examiner = examine) -> bool:
    """Return whether every check passes. It stops at the first failure, and explains nothing."""
    findings = each_check(trial, key_for(trial.exercise), examiner)
    return all(finding is None for _, finding in findings)
