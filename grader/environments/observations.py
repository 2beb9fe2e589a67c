"""Gives a table's numbered states the observations of an author's own environment."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from .problems import Dynamics, Scripted


@dataclass(frozen=True, kw_only=True)
class Relabelled(Scripted):
    """A scripted problem in which state `s` is seen as `observations[s]`, a member of `space`."""

    observations: Sequence[Any]
    space: Any

    def open(self, seed: int) -> Dynamics:
        return _Observed(super().open(seed), self.observations)

    def spaces(self) -> tuple[Any, Any]:
        return self.space, super().spaces()[1]


class PolicyTable(dict[Any, Any]):
    """Each action's probability by observation, as `policy[state]` or as `policy(state)`."""

    def __call__(self, state: Any) -> Any:
        return self[state]


def is_hashable(observation: Any) -> bool:
    """Return whether the observation can be a key of a dict."""
    try:
        hash(observation)
    except TypeError:
        return False
    return True


class _Observed:
    """Plays a `Relabelled` problem."""

    def __init__(self, dynamics: Dynamics, observations: Sequence[Any]) -> None:
        self._dynamics, self._observations = dynamics, observations
        self._are_mutable = not is_hashable(observations[0])

    def reset(self) -> Any:
        return self._seen(self._dynamics.reset())

    def step(self, action: Any) -> tuple[Any, float, bool, bool]:
        state, reward, terminated, truncated = self._dynamics.step(action)
        return self._seen(state), reward, terminated, truncated

    def _seen(self, state: int) -> Any:
        observation = self._observations[state]
        return deepcopy(observation) if self._are_mutable else observation
