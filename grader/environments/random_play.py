"""Plays a problem at random, to learn how long its episodes are and whether it repeats itself."""

from __future__ import annotations

from random import Random
from typing import Any

import numpy as np

from .actions import as_array
from .problems import Problem, is_continuous

ENOUGH_STEPS = 300
LONGEST_EPISODE = 20_000


def action_at(space: Any, share: float) -> Any:
    """Return the action that lies this share of the way through the space, from 0 to below 1."""
    if not is_continuous(space):
        return int(share * int(space.n))
    low = np.where(np.isfinite(space.low), space.low, np.minimum(space.high, 1) - 2)
    high = np.where(np.isfinite(space.high), space.high, np.maximum(low, -1) + 2)
    return as_array((low + share * (high - low)).ravel().tolist(), space)


def random_episodes(problem: Problem, seed: int = 0, count: int | None = None) -> list[list[Any]]:
    """Return `count` episodes, or enough to judge by. Each is an observation, and then steps."""
    dynamics, space = problem.open_to_record(seed), problem.spaces()[1]
    draw = Random(seed).random
    episodes: list[list[Any]] = []
    steps = 0
    while len(episodes) < count if count else steps < ENOUGH_STEPS:
        episodes.append(episode := [dynamics.reset()])
        while len(episode) == 1 or not any(episode[-1][2:]):
            if len(episode) > LONGEST_EPISODE:
                raise ValueError(
                    f"random play did not end an episode in {LONGEST_EPISODE:,} steps. Wrap the "
                    "environment in gymnasium.wrappers.TimeLimit"
                )
            episode.append(dynamics.step(action_at(space, draw())))
        steps += len(episode) - 1
    return episodes


def mean_episode_length(problem: Problem) -> float:
    """Return the mean number of steps in an episode of random play."""
    episodes = random_episodes(problem)
    return sum(map(len, episodes)) / len(episodes) - 1
