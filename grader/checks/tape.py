"""The experience of one run. The child's environment could be tampered with, so only the actions
are taken from it, and they are played again here."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter
from random import Random
from typing import Any

from ..environments.problems import Problem
from ..sandbox.calls import RESET

# Relative to the largest reward. Thousands of times float32's error, so a nudge one way or the
# other reverses any comparison that rounding could have reversed.
NUDGE = 1e-3


class Tape:
    def __init__(self, problem: Problem, seed: int, log: Sequence[int]) -> None:
        self.spaces = problem.spaces()
        self.states: list[Any] = []  # before each step
        self.actions: list[int] = []
        self.steps: list[tuple[Any, float, bool, bool]] = []
        self.episodes: list[range] = []  # the steps of each finished episode
        self.abandoned: range | None = None  # those of the first one left unfinished
        self.possible = True  # whether a real environment could have written the log
        self._seed = seed
        dynamics, n_actions = problem.open(seed), int(self.spaces[1].n)
        states, actions, steps, take = self.states, self.actions, self.steps, dynamics.step
        state, start, playing = None, 0, False
        for action in log:
            if playing and 0 <= action < n_actions:
                states.append(state)
                actions.append(action)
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
        if start < len(steps):
            self.abandoned = range(start, len(steps))

    @cached_property
    def largest_reward(self) -> float:
        return max(map(abs, map(itemgetter(1), self.steps)), default=0.0)

    def nudged(self, nudge: int) -> list[tuple[Any, float, bool, bool]]:
        """The steps with their rewards moved slightly. `k` and `-k` move them opposite ways."""
        if not nudge:
            return self.steps
        draw = Random(self._seed + abs(nudge)).random
        size = NUDGE * self.largest_reward * (1 if nudge > 0 else -1)
        return [(s, r + size * (2 * draw() - 1), end, cut) for s, r, end, cut in self.steps]
