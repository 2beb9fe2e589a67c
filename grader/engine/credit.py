"""What a failure costs when no known mistake accounts for it: all but what the code gets right.

The levels are few, so that a mark seldom depends on the seed. docs/marks.md has their calibration.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..checks import Check
from ..checks.conduct import examine_conduct
from ..checks.entries import numbers_in
from ..checks.replay import CONVINCING
from ..checks.runs import Run
from ..checks.solution import UnansweredError
from ..checks.values import read_like, split
from ..course.trial import ExerciseTrial
from ..general_mistakes import TOO_FEW_EPISODES, WRONG_FORM
from ..reports.text import listed
from ..sandbox.plain_data import to_plain
from .accounting import Account, Failure
from .answer_key import AnswerKey
from .diagnosis import MISMATCH_ERRORS
from .small_runs import USUAL, is_small, small_runs

# Shares of the exercise, by the most that the code gets right.
ONLY_IN_LONG_RUNS = 0.15
IN_SOME_CASES = 0.25
WRONG_DRAWS = 0.3
RIGHT_IN_SEVERAL_SETTINGS = 0.4
RIGHT_IN_ONE_SETTING = 0.5
ONLY_RESEMBLES = 0.6
ONLY_USES_THE_DATA = 0.8
NOTHING_RIGHT = 1.0
# A check that carries much of the exercise's weight tests its very idea.
SHARE_OF_A_CHECKS_WEIGHT = 0.6
# Of the entries that the reference moves from zero, or leaves there, in the runs taken together.
MIN_SHARED_ENTRIES = 0.7
# With fewer of its runs left, all of them small, code has shown no more than a simple setting.
MIN_SHARE_KEPT = 1 / 3
BATCHES = 4  # of small runs, so that a fault which shows only now and then is seldom missed
CLOSE = 1e-3  # relative. It allows for float32, and for an iteration that stops within a tolerance


@dataclass(frozen=True)
class Deduction:
    """A share of the exercise's points that is taken off, with its reason."""

    cost: float
    words: str  # what the cost is for


def unexplained(account: Account, failure: Failure) -> Deduction:
    """Return the cost of a failure that could not be carried forward."""
    trial, check = account.trial, failure.check
    where = f'"{check.name}"'
    if check.sign is None:
        return Deduction(weight_lost(account, check), f"failing {where}")
    if failure.is_in_long_run:
        return Deduction(ONLY_IN_LONG_RUNS, "going wrong in very long runs only")
    if check is not trial.exercise.checks[0]:
        least = WRONG_DRAWS if check.statistical else IN_SOME_CASES
        cost = max(least, SHARE_OF_A_CHECKS_WEIGHT * _share(trial, [check]))
        return Deduction(round(cost, 2), f"a fault in {where}")
    groups = small_runs(trial, failure.key, check.scenarios[0], BATCHES)
    if WRONG_FORM in failure.names and _has_the_right_numbers(failure.key, groups[USUAL]):
        return Deduction(IN_SOME_CASES, "right numbers in another form")
    right = [words for words, runs in groups.items() if _all_right(trial, check, failure.key, runs)]
    if USUAL in right:
        return Deduction(IN_SOME_CASES, f"a fault in {where}, which is right {USUAL}")
    if _only_a_policy_is_wrong(failure.key, groups[USUAL]):
        return Deduction(IN_SOME_CASES, "a wrong policy beside right values")
    if right:
        cost = RIGHT_IN_SEVERAL_SETTINGS if right[1:] else RIGHT_IN_ONE_SETTING
        return Deduction(cost, f"a fault in {where}, which is right {listed(right[:3])}")
    if _resembles(trial, check, failure.key, groups[USUAL]):
        return Deduction(ONLY_RESEMBLES, f"a fault in {where}, which shows in every setting")
    if WRONG_FORM in failure.names or all(map(_is_an_input, groups[USUAL])):
        return Deduction(NOTHING_RIGHT, "a result that is right in no part that could be tried")
    return Deduction(ONLY_USES_THE_DATA, f"a fault in {where}, whose result is far from the rule's")


def set_aside(account: Account, failure: Failure) -> Deduction | None:
    """Return the least that it costs to have had runs set aside, for a crash or a named mistake."""
    trial = account.trial
    first = trial.exercise.checks[0]
    short = [scenario for scenario in first.scenarios if not scenario.long]
    what = "a crash" if failure.is_crash else "a fault"
    if failure.check is first:
        kept, made = list(trial.all_runs(short)), trial.as_made(short)
        has_results = any(any(run.numbers) for run in kept)
        if not (has_results or (failure.is_crash and _passed_another_comparison(account))):
            return Deduction(NOTHING_RIGHT, f"{what} that leaves no result to judge")
        is_rare = len(kept) < MIN_SHARE_KEPT * len(made) and all(map(is_small, kept))
        if is_rare or (TOO_FEW_EPISODES in failure.names and any(map(_is_cut_short, made))):
            return Deduction(RIGHT_IN_ONE_SETTING, f"{what} on most inputs")
    if not failure.is_crash:
        return None
    cost = IN_SOME_CASES
    if account.strict.stopped:  # the checks after it saw nothing, and silence earns no points
        cost = max(cost, min(weight_lost(account, failure.check), ONLY_RESEMBLES))
    return Deduction(cost, f"{what} on some inputs")


def _passed_another_comparison(account: Account) -> bool:
    """Return whether a check that does not wait for the first one found the results right."""
    checks = account.strict.exercise.checks
    return any(each.sign == "result" and each.name in account.strict.passed for each in checks)


def _only_a_policy_is_wrong(key: AnswerKey, runs: Sequence[Run]) -> bool:
    """Return whether the result has a policy, and its other parts are always right."""
    moved = 0
    for run in runs:
        if not run.scenario.policies or run.outcome.fault:
            return False
        try:
            expected = _expected(key, run)
            parts = split(run.outcome.value, len(expected))
            for described, plain, right in zip(run.scenario.results, parts, expected, strict=True):
                if isinstance(described, str):
                    [mine] = read_like(plain, [right])
                    if not np.allclose(mine, right, rtol=CLOSE, atol=CLOSE**2):
                        return False
                    moved += bool(right.any())
        except UnansweredError:
            continue
        except (*MISMATCH_ERRORS, IndexError):
            return False
    return moved >= CONVINCING


def _is_cut_short(run: Run) -> bool:
    """Return whether a small run lacks most of its episodes, as after an early `return`."""
    if run.outcome.fault or not run.plays:
        return False
    played, asked = len(run.tape.episodes), run.episodes_asked
    return is_small(run) and bool(played + 1 < asked / 2)


def weight_lost(account: Account, check: Check) -> float:
    """Return the share of this check, and of the checks that could not run because of it."""
    lost = [check]
    for other in account.trial.exercise.checks:
        waits = any(each.name in other.needs for each in lost)
        unrun = account.strict.stopped and other.name not in account.strict.passed
        if other is not check and (waits or unrun):
            lost.append(other)
    return _share(account.trial, lost)


def _share(trial: ExerciseTrial, checks: Sequence[Check]) -> float:
    return sum(each.weight for each in checks) / sum(each.weight for each in trial.exercise.checks)


def _all_right(trial: ExerciseTrial, check: Check, key: AnswerKey, runs: Sequence[Run]) -> bool:
    """Return whether some reading matches all the runs, and not all their results are zero."""
    if any(examine_conduct(trial, run) for run in runs):
        return False
    if not any(any(run.numbers) for run in runs):
        return False
    for solution in (key.right, *key.other_readings(check.sign)):
        verdicts = []
        for run in runs:
            try:
                verdicts.append(check.matches(trial, solution, run))
            except UnansweredError:
                continue
            except MISMATCH_ERRORS:
                verdicts.append(False)
        if verdicts and all(verdicts):
            return True
    return False


def _resembles(trial: ExerciseTrial, check: Check, key: AnswerKey, runs: Sequence[Run]) -> bool:
    """Return whether the code moves the entries that the reference does, and copies no input."""
    shared: list[bool] = []
    for run in runs:
        if run.outcome.fault or _is_an_input(run):
            continue
        if check.statistical:
            with suppress(*MISMATCH_ERRORS):
                shared.append(check.matches(trial, key.right, run))
            continue
        with suppress(*MISMATCH_ERRORS, IndexError):
            expected = _expected(key, run)
            for mine, right in zip(run.result_like(expected), expected, strict=True):
                moved = (mine != 0) | (right != 0)
                shared += ((mine != 0) & (right != 0))[moved].tolist()
    return len(shared) >= CONVINCING and sum(shared) >= MIN_SHARED_ENTRIES * len(shared)


def _has_the_right_numbers(key: AnswerKey, runs: Sequence[Run]) -> bool:
    """Return whether a result of any shape holds the reference's numbers, or a part of them."""
    found = 0
    for run in runs:
        with suppress(*MISMATCH_ERRORS, IndexError):
            mine = np.array(run.numbers, dtype=float)
            right = np.concatenate([part.ravel() for part in _expected(key, run)])
            # Whole numbers may be actions or zeros, which are right by chance.
            mine, right = (values[values != values.round()] for values in (mine, right))
            close = np.isclose(mine[:, None], right, rtol=CLOSE, atol=0)
            if not (close.any(axis=0).all() or close.any(axis=1).all()):
                return False
            found += bool(close.any())
    return found >= CONVINCING


def _expected(key: AnswerKey, run: Run) -> list[np.ndarray]:
    return key.right.candidates(run)[0].result if run.plays else key.right.answer(run)


def _is_an_input(run: Run) -> bool:
    given = (
        numbers_in(to_plain(x))
        for x in run.call.arguments
        if isinstance(x, int | float | list | dict | np.ndarray)
    )
    return run.numbers in given
