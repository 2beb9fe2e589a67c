"""A generated problem with vector observations, for networks and for continuous actions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import mul
from random import Random
from typing import Any, get_args

import numpy as np

from .problems import Dynamics, Ending, Finite, Interval, LongEnough, Problem

STATE_NOISE = 0.3  # each entry of an observation is uniform within this distance of its mean


@dataclass(frozen=True)
class Vectors(Problem):
    """Random smooth dynamics, with the length and ending of each episode laid down.

    Observations are `n_inputs` float32 numbers, each within 1.3 of zero. The next observation and
    the reward depend on the state and the action, and stay bounded whatever the action is.
    `actions` is a number of discrete actions, or an `Interval`. The list of episodes repeats.

    With `reuses_array`, every observation is the same array, overwritten in place.
    """

    n_inputs: int
    actions: int | Interval
    episodes: Sequence[tuple[int, Ending]]
    reuses_array: bool = False
    noise: float = 0.5  # rewards are uniform within this distance of their mean

    def __post_init__(self) -> None:
        if not self.episodes or any(
            length < 1 or ending not in get_args(Ending) for length, ending in self.episodes
        ):
            raise ValueError(f"episodes: give pairs of a length and one of {get_args(Ending)}")

    def open(self, seed: int) -> Dynamics:
        return _VectorScript(self, seed)

    def open_to_record(self, seed: int) -> Dynamics:
        return replace(self, reuses_array=False).open(seed)

    def spaces(self) -> tuple[Any, Any]:
        actions = self.actions if isinstance(self.actions, Interval) else Finite(self.actions)
        return Interval(self.n_inputs), actions


class _VectorScript:
    """Plays a `Vectors` with Python's own floats and generator, the same on every platform."""

    def __init__(self, problem: Vectors, seed: int) -> None:
        self._problem, self._random = problem, Random(seed)
        actions = problem.actions
        self._n_effects = actions.shape[0] if isinstance(actions, Interval) else actions
        width = problem.n_inputs + self._n_effects
        # A row for each entry of the next state, and a last one for the reward.
        self._weights = [self._uniform(width) for _ in range(problem.n_inputs + 1)]
        self._episode = self._steps_taken = 0
        self._state: list[float] = []
        self._array = np.zeros(problem.n_inputs, np.float32)

    def reset(self) -> np.ndarray:
        self._steps_taken, self._state = 0, self._uniform(self._problem.n_inputs)
        return self._observe()

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool]:
        problem = self._problem
        if isinstance(problem.actions, Interval):
            effects = [math.tanh(entry) for entry in np.ravel(action).tolist()]
        else:
            effects = [float(option == action) for option in range(self._n_effects)]
        inputs = self._state + effects
        *means, reward = (math.tanh(sum(map(mul, row, inputs))) for row in self._weights)
        self._state = [mean + STATE_NOISE * self._random.uniform(-1, 1) for mean in means]
        reward += problem.noise * self._random.uniform(-1, 1)
        self._steps_taken += 1
        length, ending = problem.episodes[self._episode % len(problem.episodes)]
        if self._steps_taken < length:
            return self._observe(), reward, False, False
        if ending == "interrupted":
            raise LongEnough(f"all is well: this case asks only that {length:,} steps be taken")
        self._episode += 1  # here, and not at a reset, so that a spare reset skips no episode
        return self._observe(), reward, ending != "truncated", ending in ("truncated", "both")

    def _uniform(self, count: int) -> list[float]:
        return [self._random.uniform(-1, 1) for _ in range(count)]

    def _observe(self) -> np.ndarray:
        self._array[:] = self._state
        return self._array if self._problem.reuses_array else self._array.copy()
