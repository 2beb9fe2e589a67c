"""A problem whose observations and rewards are the same whatever the actions are."""

from __future__ import annotations

from copy import deepcopy
from typing import Any

from .problems import Dynamics, Problem
from .random_play import random_episodes


class Fixed(Problem):
    """The first episodes of random play in `problem`, each cut to its first steps and its last.

    A model-free learner cannot tell, and what it learns is then a function of its actions alone.
    """

    def __init__(self, problem: Problem, seed: int, n_episodes: int, n_steps: int) -> None:
        self._spaces = problem.spaces()
        episodes = random_episodes(problem, seed, n_episodes)
        self._episodes = [[*episode[:-1][:n_steps], episode[-1]] for episode in episodes]

    def open(self, seed: int) -> Dynamics:
        return _Playback(self._episodes)

    def spaces(self) -> tuple[Any, Any]:
        return self._spaces


class _Playback:
    """Plays a `Fixed` problem's episodes, in a cycle."""

    def __init__(self, episodes: list[list[Any]]) -> None:
        self._episodes = episodes
        self._episode = self._steps_taken = 0

    def reset(self) -> Any:
        self._steps_taken = 0
        return deepcopy(self._episodes[self._episode][0])

    def step(self, action: Any) -> tuple[Any, float, bool, bool]:
        self._steps_taken += 1
        episode = self._episodes[self._episode]
        observation, reward, terminated, truncated = episode[self._steps_taken]
        if terminated or truncated:
            self._episode = (self._episode + 1) % len(self._episodes)
        return deepcopy(observation), reward, terminated, truncated
