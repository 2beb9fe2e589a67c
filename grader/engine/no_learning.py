"""Recognises code that learns nothing: its result is the same whatever the data."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ..checks import Batch, Check, Network, Tensor
from ..checks.entries import numbers_in
from ..checks.runs import Run
from ..course.trial import ExerciseTrial
from ..environments.problems import Natural, Problem, Scripted
from ..sandbox.calls import Call, Outcome
from ..seeds import derive

RUNS_TRIED = 8  # the last of the first scenario, in which there is the most to learn
# So much noise in the rewards moves even a table of integers.
ADDED_NOISE = 40.0
SHRINK = 0.83  # for other numbers. It keeps a probability or a discount in its range


def ignores_the_data(trial: ExerciseTrial, check: Check) -> bool:
    """Return whether the same seeds give the same result for other rewards or inputs."""
    runs, scenario = _answered(trial, check), check.scenarios[0]
    if not runs:
        return False
    if runs[0].plays:
        calls = [_with_other_rewards(run) for run in runs[-RUNS_TRIED:]]
    elif runs[1:] and is_constant(trial, check):
        return True
    else:
        fresh = scenario.calls(trial.exercise.parameters, derive(trial.seed, "other inputs"))
        calls = [
            replace(run.call, arguments=tuple(map(_changed, fresh[run.number][1].arguments)))
            for run in runs
            if run.number < len(fresh)
        ]
        if all(
            repr(a.arguments) == repr(b.call.arguments) for a, b in zip(calls, runs, strict=False)
        ):
            return False  # no other inputs could be made
    outcomes = trial.make(calls, scenario.seconds)
    return all(map(_is_unchanged, runs[-len(calls) :], outcomes))


def is_constant(trial: ExerciseTrial, check: Check) -> bool:
    """Return whether all results hold a single number throughout, such as zero."""
    return len({x for run in _answered(trial, check) for x in run.numbers}) < 2


def _is_unchanged(run: Run, other: Outcome) -> bool:
    before, after = numbers_in(run.outcome.value), numbers_in(other.value)
    return not other.fault and np.array_equal(before, after, equal_nan=True)


def _answered(trial: ExerciseTrial, check: Check) -> list[Run]:
    return [run for run in trial.runs(check.scenarios[0]) if not run.outcome.fault]


def _with_other_rewards(run: Run) -> Call:
    call, problem = run.call, run.problem
    if not isinstance(problem, Scripted | Natural):
        return replace(call, env_seed=call.env_seed + 1)
    table = replace(problem.table, noise=problem.table.noise + ADDED_NOISE)
    noisy = replace(problem, table=table)
    arguments = tuple(noisy if isinstance(given, Problem) else given for given in call.arguments)
    return replace(call, arguments=arguments)


def _changed(given: Any) -> Any:
    """Return another argument of the same kind, since a scenario may fix some inputs.

    Rotating a row keeps it a distribution, if it was one.
    """
    if isinstance(given, float):
        return given * SHRINK
    if isinstance(given, Batch):
        return given._replace(states=_changed(given.states), rewards=_changed(given.rewards))
    if isinstance(given, Tensor) and given.values.dtype.kind == "f":
        return Tensor(given.values * SHRINK, given.grad)
    if isinstance(given, Network):
        return given.nudged(1)
    return np.roll(given, 1, axis=-1) if isinstance(given, np.ndarray) and given.ndim else given
