"""A run: one call of the student's function on one case, with what came of it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..environments.problems import Problem
from ..errors import CourseError
from ..parameters import (
    EPSILON,
    parameter_for,
)
from ..sandbox.calls import Call, Outcome
from ..sandbox.plain_data import result_to_plain
from ..sandbox.result_parts import as_reported
from .cases import Case, Scenario, episodes_of, problem_of
from .entries import entries_of, numbers_in
from .policies import Greedy, PolicyContext, as_gaps
from .tape import Tape
from .values import layout_of, parts_of, read_like, split


@dataclass(eq=False)
class Run:
    """A case, the call that was made of it, and the outcome that the child reported."""

    scenario: Scenario
    seed: int  # with `number`, enough to make the same call again
    number: int
    case: Case
    call: Call
    outcome: Outcome
    _results: dict[Any, list[np.ndarray]] = field(default_factory=dict, init=False, repr=False)

    def result_like(self, expected: list[np.ndarray]) -> list[np.ndarray]:
        """Return the student's result in the layout of `expected`. Each layout is read once."""
        layout = layout_of(expected)
        if layout not in self._results:
            plain = self.outcome.value
            if self.scenario.policies:
                parts = as_gaps(split(plain, len(self.scenario.results)), self.policy_context)
                plain = parts if parts[1:] else parts[0]
            self._results[layout] = read_like(plain, expected)
        return self._results[layout]

    @cached_property
    def numbers(self) -> list[float]:
        """Return the numbers of the student's result, less those of any policy in it."""
        plain, results = self.outcome.value, self.scenario.results
        if self.scenario.policies and isinstance(plain, list) and 1 < len(plain) == len(results):
            plain = [x for x, part in zip(plain, results, strict=True) if isinstance(part, str)]
        return numbers_in(plain)

    def parts_of(self, answer: Any) -> list[np.ndarray]:
        """Return what a solution returned in this run, as the parts that are compared."""
        if self.call.parts:
            answer = as_reported(answer, self.call, self.call.arguments)
        if not self.scenario.policies:
            return parts_of(answer)
        count = len(self.scenario.results)
        gaps = as_gaps(split(result_to_plain(answer), count), self.policy_context)
        parts = parts_of(tuple(answer) if count > 1 else (answer,))
        return [
            entries_of(gap) if isinstance(described, Greedy) else part
            for described, gap, part in zip(self.scenario.results, gaps, parts, strict=True)
        ]

    def nudged(self, nudge: int) -> Run:
        """Return the run with each argument nudged that can be, such as a network's weights."""
        given = self.call.arguments
        if not (nudge and any(hasattr(each, "nudged") for each in given)):
            return self
        moved = tuple(each.nudged(nudge) if hasattr(each, "nudged") else each for each in given)
        return replace(self, call=replace(self.call, arguments=moved))

    def argument(self, usual: str) -> Any:
        """Return the argument with this meaning, whatever the author calls it, or else None."""
        name = parameter_for(usual, self.call.names, self.scenario.names)
        return None if name is None else self.call.arguments[self.call.names.index(name)]

    @cached_property
    def policy_context(self) -> PolicyContext:
        """Return what a policy in the result is judged by."""
        arguments = dict(zip(self.call.names, self.call.arguments, strict=False))
        n_actions = int(getattr(self.tape.spaces[1], "n", 0)) if self.plays else 0
        epsilon = self.argument(EPSILON)
        return PolicyContext(self.scenario.results, self.case, arguments, epsilon, n_actions)

    @cached_property
    def plays(self) -> bool:
        """Return whether the case has an environment."""
        return problem_of(self.case) is not None

    @property
    def problem(self) -> Problem:
        """Return the case's environment. Raises `CourseError` if it has none."""
        problem = problem_of(self.case)
        if problem is None:
            raise CourseError(f"the cases of {self.scenario.name!r} need an environment")
        return problem

    @property
    def episodes_asked(self) -> int:
        """Return the number of episodes to play. Where the case sets none, any number is right."""
        asked = episodes_of(self.case)
        return len(self.tape.episodes) if asked is None else asked

    @cached_property
    def tape(self) -> Tape:
        """Return the trajectory, simulated here from the student's actions alone."""
        return Tape(self.problem, self.call.env_seed, self.outcome.log, self.call.max_steps)
