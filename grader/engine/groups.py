"""Marks each group of checks as an exercise of its own, so that a fault costs only its group.

This is for code whose faults are not all known mistakes. Those are carried through all the checks
at once, and cost what their author says.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import groupby

from ..checks import Check
from ..course import Exercise
from ..course.trial import ExerciseTrial
from ..results import CheckResult, ExerciseResult
from .marks import LEAST_LOSS, NOTHING_ELSE, share_out

_POINTS = 100.0  # of a group while it is graded: only the share that it earns is kept


@dataclass(frozen=True, eq=False)
class _Group(Exercise):
    """The exercise with only some of its checks, and their points."""

    whole: Exercise
    members: Sequence[Check]
    share: float  # of the whole exercise's weight
    charged: frozenset[str]  # the mistakes that an earlier group has paid for

    @property
    def checks(self) -> Sequence[Check]:
        return self.members

    @property
    def level(self) -> float:
        return self.whole.level

    def cost_of(self, mistake: str) -> float:
        return 0.0 if mistake in self.charged else min(self.whole.cost_of(mistake) / self.share, 1)


def has_groups(exercise: Exercise) -> bool:
    """Return whether the exercise's checks can be marked in several groups."""
    return exercise.gives_partial_credit and len({check.group for check in exercise.checks}) > 1


def mark_by_groups(
    trial: ExerciseTrial, grade: Callable[[ExerciseTrial], ExerciseResult]
) -> ExerciseResult:
    """Return the groups' results as one. `trial` has been through all the checks already.

    A check that needs a failed one of another group is left out, since it would charge that fault
    again. A group that is left out whole earns the share that the others earn.
    """
    exercise = trial.exercise
    whole = ExerciseResult(exercise.name, "failed", [])
    trial.findings = {}
    judged: list[ExerciseResult] = []
    unjudged: list[CheckResult] = []
    reasons = []
    for name, members in groupby(exercise.checks, key=lambda check: check.group):
        checks = list(members)
        results = [_as_waiting(trial, check, whole.checks) for check in checks]
        if part := _grade_group(trial, checks, whole, grade):
            results = _merged(results, part)
            judged.append(replace(part, checks=results))
            if part.status != "passed":
                reasons.append(_reason(name or checks[0].name, judged[-1]))
            whole.mistakes += [each for each in part.mistakes if each not in whole.mistakes]
            whole.notes += part.notes
        else:
            unjudged += results
        whole.checks += results
    whole.behaviour = "; ".join(part.behaviour for part in judged if part.behaviour)
    if all(part.status in ("not_started", "blocked") for part in judged):
        return _unstarted(whole, judged[0])
    if unjudged:
        share = sum(p.score for p in judged) / (sum(p.max_score for p in judged) or 1)
        share_out(share, unjudged)
        reasons.append("The checks that must wait earn the same share as the rest.")
    whole.why = " ".join(reasons)
    return whole


def _grade_group(
    trial: ExerciseTrial,
    checks: Sequence[Check],
    so_far: ExerciseResult,
    grade: Callable[[ExerciseTrial], ExerciseResult],
) -> ExerciseResult | None:
    """Return the result of the checks that can run, or None if none can."""
    exercise = trial.exercise
    members: list[Check] = []
    passed = {result.name for result in so_far.checks if result.name in trial.passed}
    for check in checks:
        needs = [name for name in check.needs if name not in passed]
        if {member.name for member in members}.issuperset(needs):
            members.append(copy(check))
            members[-1].needs = needs
    if not members:
        return None
    share = sum(c.weight for c in checks) / sum(c.weight for c in exercise.checks)
    charged = frozenset(so_far.mistakes)
    own = copy(trial)  # it shares the runs
    own.exercise = _Group(
        exercise.name, _POINTS, exercise.assignment, exercise, members, share, charged
    )
    own.passed = set()
    result = grade(own)
    trial.stopped = own.stopped
    trial.findings |= own.findings
    return result


def _as_waiting(trial: ExerciseTrial, check: Check, earlier: Sequence[CheckResult]) -> CheckResult:
    """Return the result that the check has if it cannot run."""
    unmet = next((name for name in check.needs if name not in trial.passed), "")
    causes = {result.name: result.same_cause_as for result in earlier}
    return CheckResult(
        check.name,
        "failed",
        0.0,
        trial.exercise.points_for(check),
        f'Waits for "{unmet}" to pass.',
        same_cause_as=causes.get(unmet) or unmet,
    )


def _merged(waiting: Sequence[CheckResult], part: ExerciseResult) -> list[CheckResult]:
    """Return the results of a whole group, with the share of its points that `part` earned."""
    ran = {result.name: result for result in part.checks}
    results = [replace(ran.get(each.name, each), max_score=each.max_score) for each in waiting]
    for result in results:
        result.score = result.max_score
        if result.status != "passed":
            result.status = "failed"
    if part.status != "passed":
        share_out(min(part.score / _POINTS, 1 - LEAST_LOSS), results)
    return results


def _reason(name: str, part: ExerciseResult) -> str:
    why = part.why.removesuffix(f" {NOTHING_ELSE}") or part.checks[0].message.partition("\n")[0]
    return f"{name}: {part.score:g} of {part.max_score:g}. {why}"


def _unstarted(whole: ExerciseResult, first: ExerciseResult) -> ExerciseResult:
    whole.status = first.status
    for check in whole.checks:
        check.status = first.status
    return whole
