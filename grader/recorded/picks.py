"""The cases that were recorded. They are generated again from their seeds, and then verified."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..checks.cases import Case, Scenario, episodes_of, problem_of, with_episodes, with_problem
from ..environments.fixed import Fixed
from ..environments.problems import Ending, Problem, Scripted, Steady, is_continuous
from ..environments.random_play import action_at
from ..errors import CourseError
from ..sandbox.calls import Call
from ..seeds import derive

Script = Sequence[tuple[int, Ending]]
PROBED_STEPS = 12
FIXED_STEPS = 3  # in each episode of fixed experience


class Pick(NamedTuple):
    """One case of a scenario, with its episodes cut down to `script` if it has one."""

    seed: int
    number: int
    script: Script | None = None
    walks: int = 1  # how often a batch runs it
    fingerprint: str = ""
    fixed_episodes: int = 0  # for continuous actions: so many episodes that ignore them

    def build(self, scenario: Scenario, parameters: Sequence[str]) -> tuple[Case, Call]:
        """Return the case, generated again and cut down, and its call."""
        case = cases_of(scenario, self.seed)[self.number]
        problem = problem_of(case)
        if self.script and isinstance(problem, Scripted):
            problem = replace(problem, episodes=[(steps, end) for steps, end in self.script])
            case = with_episodes(case, len(self.script))
        if problem and self.fixed_episodes:
            problem = Fixed(problem, self.seed + self.number, self.fixed_episodes, FIXED_STEPS)
            case = with_episodes(case, self.fixed_episodes) if episodes_of(case) else case
        if problem:
            case = with_problem(case, Steady(problem))  # answers are filed by the actions alone
        alone = replace(scenario, generate=lambda rng: [case])
        return alone.calls(parameters, derive(self.seed, self.number))[0]


@dataclass(frozen=True, eq=False, kw_only=True)
class RecordedScenario(Scenario):
    """The recorded cases, with the student's randomness seeded afresh for each walk.

    Where there is an environment, the scenario's own cases follow at full length. They have no
    recorded answer, but faults, dropped episodes and limits on steps show without one.
    """

    original: Scenario
    picks: tuple[Pick, ...]

    def calls(self, parameters: Sequence[str], seed: int) -> list[tuple[Case, Call]]:
        walks = [
            (case, replace(call, seed=derive(seed, call.env_seed, walk)))
            for pick, case, call in _verified(self, self.parameters(parameters))
            for walk in range(pick.walks)
        ]
        own = self.original.calls(parameters, seed)
        return walks + [pair for pair in own if problem_of(pair[0])]

    # Exercises may share a scenario, but each has its own picks.
    __eq__, __hash__ = object.__eq__, object.__hash__


@cache
def cases_of(scenario: Scenario, seed: int) -> list[Case]:
    """Return the scenario's cases for that seed, generated once."""
    return scenario.cases(seed)


def key_of(call: Call) -> str:
    """Return what a case's answers are filed under: its environment seed, which is its own."""
    return str(call.env_seed)


def fingerprint(call: Call) -> str:
    """Return a hash of the call's arguments, which shows whether a case is the recorded one."""
    described = [_describe(argument, call.env_seed) for argument in call.arguments]
    return hashlib.sha256(repr(described).encode()).hexdigest()[:10]


@cache
def _verified(
    scenario: RecordedScenario, parameters: tuple[str, ...]
) -> list[tuple[Pick, Case, Call]]:
    """Return the picks whose cases are as recorded. Another rounding may change a few."""
    verified = []
    for pick in scenario.picks:
        if pick.number < len(cases_of(scenario.original, pick.seed)):
            case, call = pick.build(scenario.original, parameters)
            if fingerprint(call) == pick.fingerprint:
                verified.append((pick, case, call))
    if 2 * len(verified) < len(scenario.picks):
        raise CourseError(
            f"the kit's answers do not match its cases of {scenario.original.name!r}. "
            "Install the kit again, and tell your instructor if that does not help."
        )
    return verified


def _describe(value: Any, seed: int) -> Any:
    """Return a form that is the same on every platform: floats are cut, and code is its type."""
    if isinstance(value, Problem):
        return _describe(_probe(value, seed), seed)
    if isinstance(value, np.ndarray | np.generic):
        return _describe(value.tolist(), seed)
    if isinstance(value, dict):
        return sorted(repr(_describe(item, seed)) for item in value.items())
    if isinstance(value, list | tuple):
        return [_describe(each, seed) for each in value]
    if isinstance(value, float):
        return f"{value + 0.0:.8g}"
    return value if isinstance(value, int | str) else type(value).__name__


def _probe(problem: Problem, seed: int) -> list[Any]:
    dynamics, space = problem.open(seed), problem.spaces()[1]
    seen = [dynamics.reset()]
    for count in range(PROBED_STEPS):
        action = action_at(space, 0.5) if is_continuous(space) else count % int(space.n)
        seen.append(step := dynamics.step(action))
        if step[2] or step[3]:
            seen.append(dynamics.reset())
    return seen
