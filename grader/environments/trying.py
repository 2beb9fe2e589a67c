"""Plays a problem at random, to learn how long its episodes are and whether it repeats itself."""

from __future__ import annotations

from random import Random
from typing import Any

from .problems import Problem

ENOUGH_STEPS = 300
LONGEST_EPISODE = 20_000


def random_episodes(problem: Problem, seed: int = 0) -> list[list[Any]]:
    """Each is its first observation, and then its steps."""
    dynamics, n_actions = problem.open(seed), int(problem.spaces()[1].n)
    draw = Random(seed).random
    episodes: list[list[Any]] = []
    steps = 0
    while steps < ENOUGH_STEPS:
        episodes.append(episode := [dynamics.reset()])
        while len(episode) == 1 or not any(episode[-1][2:]):
            if len(episode) > LONGEST_EPISODE:
                raise ValueError(
                    f"random play did not end an episode in {LONGEST_EPISODE:,} steps. Wrap the "
                    "environment in gymnasium.wrappers.TimeLimit"
                )
            episode.append(dynamics.step(int(draw() * n_actions)))
        steps += len(episode) - 1
    return episodes


def mean_episode_length(problem: Problem) -> float:
    episodes = random_episodes(problem)
    return sum(map(len, episodes)) / len(episodes) - 1
