"""The trajectory of one run.

The child's environment could be tampered with, so only the actions are taken from it, and they are
played again here.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from operator import itemgetter
from random import Random
from typing import Any

import numpy as np

from ..environments.actions import as_array
from ..environments.problems import Problem, is_continuous
from ..sandbox.calls import RESET

# A nudge is a small random change of the inputs, which shows how sensitive a result is to rounding.
# This is its size relative to the largest reward. It is thousands of times float32's error, so a
# nudge one way or the other reverses any comparison that rounding could have reversed.
NUDGE = 1e-3
NUDGES = (1, -1, 2, -2)  # two random directions, each followed by its opposite


class Tape:
    """The states, actions, rewards and episodes that a log of actions leads to.

    In a run of `n_steps` steps, the episode that holds the last one counts as finished.
    """

    def __init__(
        self, problem: Problem, seed: int, log: Sequence[Any], n_steps: int | None = None
    ) -> None:
        self.spaces = problem.spaces()
        self.is_continuous = is_continuous(self.spaces[1])
        self.states: list[Any] = []  # before each step
        self.actions: list[Any] = []  # each is a number, or if continuous a flat tuple of floats
        self.steps: list[tuple[Any, float, bool, bool]] = []
        self.episodes: list[range] = []  # the steps of each finished episode
        self.abandoned: range | None = None  # those of the first one left unfinished
        self.possible = True  # whether a real environment could have written the log
        self._seed = seed
        self._dynamics = dynamics = problem.open_to_record(seed)
        states, actions, steps = self.states, self.actions, self.steps
        is_action: Callable[[Any], bool]
        take: Callable[[Any], tuple[Any, float, bool, bool]]
        if self.is_continuous:
            is_action, take = self._is_in_box, self._step_in_box
        else:
            is_action, take = range(int(self.spaces[1].n)).__contains__, dynamics.step
        state, start, playing = None, 0, False
        for action in log:
            if playing and is_action(action):
                states.append(state)
                actions.append(tuple(action) if type(action) is list else action)
                state, _, terminated, truncated = step = take(action)
                steps.append(step)
                if terminated or truncated:
                    self.episodes.append(range(start, start := len(steps)))
                    playing = False
            elif action == RESET and start == len(steps):
                state, playing = dynamics.reset(), True
            else:
                self.possible = action == RESET
                break
        self._last_start = [state] if playing and start == len(steps) else []
        if start < len(steps) == n_steps:
            self.episodes.append(range(start, len(steps)))
        elif start < len(steps):
            self.abandoned = range(start, len(steps))

    def _is_in_box(self, action: Any) -> bool:
        """Return whether a log's entry has the space's size. It may lie outside the bounds."""
        space = self.spaces[1]
        if type(action) is not list or len(action) != space.low.size:
            return False
        return max(map(abs, action)) <= float(np.finfo(space.dtype).max)

    def _step_in_box(self, action: list[float]) -> tuple[Any, float, bool, bool]:
        return self._dynamics.step(as_array(action, self.spaces[1]))

    @cached_property
    def spare_start(self) -> Any:
        """Return the observation of a reset after the last step, from which no step is taken.

        If the code made such a reset it is the one that it saw, as wrong code may have stored it.
        """
        return self._last_start[0] if self._last_start else self._dynamics.reset()

    @cached_property
    def largest_reward(self) -> float:
        """Return the largest magnitude of any reward."""
        return max(map(abs, map(itemgetter(1), self.steps)), default=0.0)

    def nudged(self, nudge: float) -> list[tuple[Any, float, bool, bool]]:
        """Return the steps with their rewards moved slightly.

        `k` and `-k` go opposite ways, and a fraction of 1 goes that part of the way of 1.
        """
        if not nudge:
            return self.steps
        direction = math.ceil(abs(nudge))
        draw = Random(self._seed + direction).random
        size = NUDGE * self.largest_reward * (nudge / direction)
        return [(s, r + size * (2 * draw() - 1), end, cut) for s, r, end, cut in self.steps]
