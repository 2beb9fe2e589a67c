"""The one description of a finite environment, from which it is both stepped and solved."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass

# Probability, next state, mean reward, terminated: the layout of Gymnasium's toy-text `P`.
Successor = tuple[float, int, float, bool]
# Observation, reward, terminated, truncated.
StepResult = tuple[int, float, bool, bool]


@dataclass(frozen=True)
class Table:
    """A finite Markov decision process."""

    outcomes: Sequence[Sequence[Sequence[Successor]]]  # by state, then action
    start: Sequence[float]  # the probability of starting in each state
    noise: float = 0.0  # rewards are uniform within this distance of their mean

    @property
    def n_states(self) -> int:
        """The number of states."""
        return len(self.outcomes)

    @property
    def n_actions(self) -> int:
        """The number of actions, which is the same in every state."""
        return len(self.outcomes[0])


class Simulator:
    """Steps a table, and truncates an episode after `limit` steps.

    Its generator gives the same stream on every platform and Python version.
    """

    def __init__(self, table: Table, seed: int | None, limit: int | None = None) -> None:
        self._outcomes = table.outcomes
        self._start = table.start
        self._width = 2 * table.noise
        self._random = random.Random(seed)  # not its method, which a deep copy would share
        self._decimals: int | None = None
        self._limit = self._steps_left = limit or -1
        self.state = 0

    def reset(self) -> int:
        """Start an episode, and return its first state."""
        self._steps_left = self._limit
        left = self._random.random()
        for state, probability in enumerate(self._start):
            if probability:
                self.state = state
                left -= probability
                if left < 0:
                    break
        return self.state

    def step(self, action: int) -> StepResult:
        """Return the next state, the reward, `terminated` and `truncated`."""
        left, successors = self._random.random(), self._outcomes[self.state][action]
        for probability, state, reward, terminated in successors:  # noqa: B007
            left -= probability
            if left < 0:
                break
        self.state = state
        if self._width:
            reward += (self._random.random() - 0.5) * self._width
        if self._decimals is not None:
            reward = round(reward, self._decimals)
        self._steps_left -= 1
        if self._steps_left:
            return state, reward, terminated, False
        return self._last_step(state, reward, terminated)

    def _last_step(self, state: int, reward: float, terminated: bool) -> StepResult:
        return state, reward, terminated, True
