"""Learning curves of methods that count in steps, whose runs differ in their number of episodes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import gymnasium as gym
import numpy as np

from ..errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class LearningCurve(gym.Wrapper):
    """An environment that keeps each episode's total reward, and the step at which it ended."""

    def __init__(self, env: gym.Env) -> None:
        super().__init__(env)
        self._steps, self._total = 0, 0.0
        self._episodes: list[tuple[int, float]] = []

    def reset(self, **arguments: Any) -> Any:
        self._total = 0.0
        return self.env.reset(**arguments)

    def step(self, action: Any) -> Any:
        step = _, reward, terminated, truncated, _ = self.env.step(action)
        self._steps += 1
        self._total += float(reward)
        if terminated or truncated:
            self._episodes.append((self._steps, self._total))
        return step

    def curve(self, name: str, n_steps: int, n_points: int = 20) -> np.ndarray:
        """Return two rows: steps, and the mean total reward of the episodes played around each.

        The exercise `name` was asked to take `n_steps` steps. Each step counts with the total of
        its episode, and those of an unfinished last episode with that of the one before.
        """
        if self._steps != n_steps:
            raise InputError(f"{name} took {self._steps:,} steps of {n_steps:,}.")
        if not self._episodes:
            raise InputError(f"{name} finished no episode in {n_steps:,} steps.")
        ends, totals = np.array(self._episodes).T
        steps = np.arange(1, n_steps + 1)
        by_step = np.stack([steps, totals[np.searchsorted(ends, steps).clip(max=len(ends) - 1)]])
        return np.stack([part.mean(axis=1) for part in np.array_split(by_step, n_points, 1)], 1)


def draw_learning_curves(axes: Axes, curves: Mapping[str, Sequence[np.ndarray]]) -> None:
    """Draw, under each label, the mean of those results of `LearningCurve.curve`, and each run."""
    for place, (label, runs) in enumerate(curves.items()):
        for run in runs:
            axes.plot(*run, color=f"C{place}", linewidth=0.8, alpha=0.35)
        axes.plot(*np.mean(runs, axis=0), color=f"C{place}", linewidth=2.4, label=label)
    axes.set(title=f"{len(runs)} runs and their mean", xlabel="Steps", ylabel="Reward per episode")
    axes.set_xlim(left=0)
    axes.legend(loc="upper left")
