"""A table as a Gymnasium environment."""

from __future__ import annotations

from typing import Any

import gymnasium as gym

from .actions import BadActionError, read_discrete
from .table import Simulator, Table


class TableEnv(gym.Env):
    """A table's environment. Episodes end when it says so, or are truncated after `limit` steps."""

    def __init__(self, table: Table, limit: int | None = None) -> None:
        if limit is not None and limit < 1:
            raise ValueError(f"limit must be at least 1, or None for no limit, not {limit}.")
        self.table = table
        self.limit = limit
        self.observation_space = gym.spaces.Discrete(table.n_states)
        self.action_space = gym.spaces.Discrete(table.n_actions)
        self._n_actions = table.n_actions
        self._simulator = Simulator(table, None, limit)
        self._begun = False
        self._playing = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        if seed is not None:
            super().reset(seed=seed)
            self._simulator = Simulator(self.table, seed, self.limit)
        self._begun = self._playing = True
        return self._simulator.reset(), {}

    def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise gym.error.ResetNeeded(
                "env.step() was called after the episode had ended. Stop once `terminated` or "
                "`truncated` is true, and start the next episode with env.reset()."
                if self._begun
                else "env.step() was called before env.reset(), which starts an episode."
            )
        try:
            number = read_discrete(action, self._n_actions)
        except BadActionError as error:
            raise gym.error.InvalidAction(str(error)) from None
        state, reward, terminated, truncated = self._simulator.step(number)
        if terminated or truncated:
            self._playing = False
        return state, reward, terminated, truncated, {}
