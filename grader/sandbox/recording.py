"""The environment that a student's function gets. It notes the actions, and enforces the rules."""

from __future__ import annotations

import operator
from typing import Any

import gymnasium as gym
import numpy as np

from ..environments.actions import explain_bad_action
from ..environments.problems import Finite, Problem
from .calls import RESET

# Seeds drawn at random coincide now and then, but not this many times running.
SEEDS_THAT_SHOW_A_HABIT = 30


class Misuse(BaseException):
    """The environment's rules were broken. Not an Exception, so `except Exception` lets it by."""

    def __init__(self, message: str, mistake: str | None = None) -> None:
        super().__init__(message)
        self.mistake = mistake


class RecordingEnv(gym.Env):
    def __init__(
        self, problem: Problem, seed: int, max_episodes: int | None, rng: np.random.Generator
    ) -> None:
        """`rng` serves the spaces' `sample`."""
        observations, actions = problem.spaces()
        if isinstance(observations, Finite):
            observations = gym.spaces.Discrete(observations.n, seed=rng)
        start = int(getattr(actions, "start", 0))
        self.observation_space = observations
        self.action_space = gym.spaces.Discrete(actions.n, seed=rng, start=start)
        self.log: list[int] = []
        self._dynamics = problem.open(seed)
        self._n_actions = int(actions.n)
        self._max_episodes = max_episodes
        self._finished = 0
        self._playing = False
        self._truncated = False
        self._seeds: list[int | None] = []

    @property
    def same_seed(self) -> bool:
        seeds = self._seeds
        return len(seeds) >= SEEDS_THAT_SHOW_A_HABIT and None not in seeds and len(set(seeds)) == 1

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        # The randomness belongs to the grader, so a seed is noted and not used.
        self._seeds.append(seed)
        self.log.append(RESET)
        self._playing = self._finished != self._max_episodes
        return self._dynamics.reset(), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not (self._playing and 0 <= number < self._n_actions):
            raise self._misuse(action)
        self.log.append(number)
        observation, reward, terminated, truncated = self._dynamics.step(number)
        if terminated or truncated:
            self._playing = False
            self._truncated = not terminated
            self._finished += 1
        return observation, reward, terminated, truncated, {}

    def _misuse(self, action: Any) -> Misuse:
        if self._playing:
            return Misuse(explain_bad_action(action, self._n_actions))
        if not self.log:
            return Misuse("env.step was called before env.reset().", "missing-reset")
        if self.log[-1] == RESET:
            return Misuse(
                f"Your code began episode {self._finished + 1}, but n_episodes is "
                f"{self._max_episodes}.",
                "too-many-episodes",
            )
        flag = "truncated" if self._truncated else "terminated"
        return Misuse(
            f"env.step was called again after it had returned {flag}=True. The episode is over "
            "then, and the next one starts with env.reset().",
            f"steps-after-{flag}",
        )
