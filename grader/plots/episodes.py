"""Lets an experiment see how a function behaved, and not only what it returned."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, TypeVar

import gymnasium as gym

from ..errors import InputError

Kept = TypeVar("Kept")


def one_for_each_episode(records: Collection[Kept], count: int, player: str) -> list[Kept]:
    """Return the records as a list, or raise an error if there are not `count` of them."""
    if len(records) != count:
        raise InputError(f"{player} finished {len(records)} episodes of {count}.")
    return list(records)


class Recorded(gym.Wrapper):
    """An environment that keeps the actions of each finished episode."""

    def __init__(self, env: gym.Env) -> None:
        super().__init__(env)
        self._finished: list[list[int]] = []
        self._actions: list[int] = []

    def reset(self, **arguments: Any) -> Any:
        self._actions = []
        return self.env.reset(**arguments)

    def step(self, action: Any) -> Any:
        step = _, _, terminated, truncated, _ = self.env.step(action)
        self._actions.append(int(action))
        if terminated or truncated:
            self._finished.append(self._actions)
        return step

    def episodes(self, name: str, count: int) -> list[list[int]]:
        """Return the actions of the `count` episodes that the exercise `name` was to play."""
        return one_for_each_episode(self._finished, count, name)
