"""Refuses an author's cases that cannot be run, before any code is."""

from __future__ import annotations

import ast
from random import Random

import numpy as np

from ..checks import Actions, Check, Frequencies, Replay, Scenario
from ..checks.cases import problem_of
from ..course import Exercise
from ..environments.problems import Gym, is_continuous
from ..environments.random_play import random_episodes
from ..environments.table import Table
from ..errors import CourseError
from .placing import place_of
from .portability import require_portable

SEED = 0  # a fault in the form of a case shows on any seed


def require_plain_parameters(exercise: Exercise) -> None:
    """Raise CourseError if the exercise has parameters that a case cannot name."""
    reference = exercise.course.reference
    node = reference.functions[exercise.name][1]
    if isinstance(node, ast.FunctionDef):
        given = node.args
        if any([given.posonlyargs, given.vararg, given.kwarg, node.decorator_list]):
            raise CourseError(
                f"{place_of(exercise)}: use plain parameters, with no *args, / or decorator"
            )


def require_usable_cases(
    exercise: Exercise, check: Check, scenario: Scenario, tried: set[Gym]
) -> None:
    """Raise CourseError unless the scenario's cases suit the check and can reach a child.

    `tried` holds the environments that have been played already, and gains this scenario's.
    """
    if not callable(scenario.generate):
        raise CourseError("cases: expected a function of `rng` that yields them")
    if exercise.is_class and not scenario.driver:
        raise CourseError(f"{scenario.name!r} needs a `driver=`, which says how to use the class")
    made = scenario.generate(Random(SEED))
    cases = [] if isinstance(made, dict) else list(made or ())
    if not cases:
        raise CourseError(f"{scenario.name!r} must `yield` at least one case")
    names = scenario.parameters(exercise.parameters)
    if unknown := [name for name in scenario.names if name not in names]:
        raise CourseError(
            f"names: there is no parameter `{unknown[0]}`. Map your own name to the usual one, as "
            'in names={"explore": "epsilon"}.'
        )
    for case in cases:
        if not isinstance(case, dict):
            raise CourseError(f"a case is a dict of arguments by name, but found {case!r:.60}")
        if isinstance(check, Frequencies) and "repeat" not in case:
            raise CourseError("each case needs `repeat`, the number of draws")
        plays = isinstance(check, Replay | Actions) and not isinstance(check, Frequencies)
        if unwrapped := [name for name in case if _is_bare_environment(case[name])]:
            raise CourseError(
                f"{unwrapped[0]}: expected Natural(table) or Gym(make), around the environment"
            )
        if plays and not problem_of(scenario.arguments(case, names)):
            raise CourseError("this check needs a function that takes an environment")
        if isinstance(env := problem_of(case), Gym) and env not in tried:
            _require_repeatable(env)
            tried.add(env)
    calls = [call for _, call in scenario.calls(exercise.parameters, SEED)]
    require_portable(calls, exercise.course)


def _is_bare_environment(value: object) -> bool:
    return isinstance(value, Table) or (hasattr(value, "reset") and hasattr(value, "step"))


def _require_repeatable(problem: Gym) -> None:
    """Raise CourseError unless the same seed and actions give the same experience."""
    if not callable(problem.make):
        raise CourseError("env: give the class, or a function that makes one, not an environment")
    if problem.make() is problem.make():
        raise CourseError("env: each call must make a new environment")
    actions = problem.spaces()[1]
    is_numbered = hasattr(actions, "n") and not (np.ndim(actions.n) or getattr(actions, "start", 0))
    if not (is_numbered or is_continuous(actions)):
        raise CourseError(
            f"env: its actions must be Discrete, from 0, or a Box of floats, but they are {actions}"
        )
    # Shared generators move on between the two plays, so an environment that uses one differs.
    first, second = (repr(random_episodes(problem)) for _ in range(2))
    if first != second:
        raise CourseError(
            "env: the same seed and actions gave other experience, so right code would fail. Call "
            "super().reset(seed=seed) in reset, and draw only from self.np_random."
        )
