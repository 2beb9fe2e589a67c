"""Turns an account of what is wrong into a mark, and one line that says why."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..course import Exercise
from ..errors import CourseError
from ..general_mistakes import LEARNS_NOTHING
from ..reports.text import listed
from ..results import CheckResult
from ..sandbox.host import SandboxError
from .accounting import Account, Failure
from .credit import NOTHING_RIGHT, Deduction, set_aside, unexplained, weight_lost
from .fault_signature import signature

LEAST_LOSS = 0.01  # of the points, and in points: wrong code never gets full marks
NOTHING_ELSE = "Nothing else was found wrong."
OVERLAP = 0.6  # the share of its usual cost that a fault has on top of a known mistake


@dataclass(frozen=True)
class Mark:
    """The share of its points that a failed exercise keeps, and why."""

    share: float  # of the exercise's points
    why: str
    behaviour: str = ""


def mark(account: Account) -> Mark:
    """Return the mark of code that has failed a check."""
    exercise = account.trial.exercise
    if any(LEARNS_NOTHING in failure.names for failure in account.failures):
        return Mark(0.0, "No points: the result does not depend on the rewards or the inputs.")
    costs: list[Deduction] = []
    behaviours = []
    for failure, names in _causes(account):
        named = [Deduction(exercise.cost_of(name), title_of(exercise, name)) for name in names]
        rest, behaviour = _rest(account, failure)
        if rest and not names and failure.key.carried:
            # It may be only the way in which this code's mistake differs from the known form.
            before = sum(deduction.cost for deduction in costs)
            rest = Deduction(round(max(rest.cost * OVERLAP, rest.cost - before), 2), rest.words)
        if rest and rest.cost > sum(deduction.cost for deduction in named):
            titles = listed([deduction.words for deduction in named])
            named = [Deduction(rest.cost, f"{titles}, with {rest.words}") if named else rest]
        costs += named
        behaviours += [behaviour] if behaviour else []
    behaviour = "; ".join(behaviours)
    if not exercise.gives_partial_credit:
        return Mark(0.0, "No points: in this exercise any mistake costs them all.", behaviour)
    share = min(max(1 - sum(deduction.cost for deduction in costs), 0.0), 1 - LEAST_LOSS)
    return Mark(round(share, 6), _why(account, costs), behaviour)


def share_out(share: float, checks: Sequence[CheckResult]) -> None:
    """Give the checks scores that add up to that share of their points.

    The loss is spread over the checks that failed, and only what exceeds them over the others.
    """
    total = sum(check.max_score for check in checks)
    loss = max(round(total * (1 - share), 2), min(LEAST_LOSS, total))
    for has_passed in (False, True):
        group = [check for check in checks if (check.status == "passed") == has_passed]
        points = sum(check.max_score for check in group)
        for check in group:
            # Of what is left, so that rounding never changes the sum.
            part = round(loss * check.max_score / points, 2) if check.max_score else 0.0
            taken = min(part, check.max_score)
            check.score, loss = round(check.max_score - taken, 2), round(loss - taken, 2)
            points -= check.max_score


def title_of(exercise: Exercise, mistake: str) -> str:
    """Return the mistake's title in quotes, for a sentence."""
    known = exercise.course.mistakes.get(mistake)
    return f'"{known.title if known else mistake}"'


def _causes(account: Account) -> list[tuple[Failure, tuple[str, ...]]]:
    """Return each failure that costs points of its own, with the mistakes that it is charged as."""
    causes: list[tuple[Failure, tuple[str, ...]]] = []
    for failure in account.failures:
        names = failure.names
        if names and any(names == earlier for _, earlier in causes):
            continue
        if causes and failure.check.statistical and failure.finding.disagreement and not names:
            # A known mistake that fits the draws only roughly is still one mistake.
            last = causes[-1][0]
            if last.check is failure.check and last.key is not failure.key:
                names = causes.pop()[1]
        causes.append((failure, names))
    return causes


def _rest(account: Account, failure: Failure) -> tuple[Deduction | None, str]:
    """Return the least that a failure costs for what its names leave open, and its signature."""
    try:
        if failure.is_carried and failure.finding.disagreement:
            return None, ""
        rest = set_aside(account, failure) if failure.is_carried else unexplained(account, failure)
        return rest, signature(account, failure) if rest and not failure.names else ""
    except (CourseError, SandboxError):
        raise  # these leave no mark at all
    except Exception as error:
        account.internal_error = repr(error)
        return Deduction(weight_lost(account, failure.check), f'failing "{failure.check.name}"'), ""


def _why(account: Account, costs: Sequence[Deduction]) -> str:
    if everything := [deduction for deduction in costs if deduction.cost >= NOTHING_RIGHT]:
        return f"No points, for {everything[0].words}."
    losses = [f"{max(each.cost, LEAST_LOSS):.0%} for {each.words}" for each in costs]
    has_clauses = any(", " in loss for loss in losses[:-1])
    line = f"Loses {'; and '.join(losses) if has_clauses else listed(losses)}."
    if not account.key.answers_every_case:
        return f"{line} This is an estimate: the marking looks further."
    checks = account.trial.exercise.checks
    is_whole = all(f.is_carried for f in account.failures) and not account.internal_error
    if is_whole and account.trial.passed.issuperset(check.name for check in checks):
        return f"{line} {NOTHING_ELSE}"
    return line
