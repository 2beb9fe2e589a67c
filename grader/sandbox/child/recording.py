"""The environment that a student's function gets. It notes the actions, and enforces the rules."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import gymnasium as gym
import numpy as np
from gymnasium.envs.registration import EnvSpec

from ...environments.actions import BadActionError, as_array, read_continuous, read_discrete
from ...environments.problems import Finite, Interval, Problem, is_continuous
from ...environments.random_play import action_at
from ...general_mistakes import (
    MISSING_RESET,
    STEPS_AFTER_TERMINATED,
    STEPS_AFTER_TRUNCATED,
    TOO_MANY_EPISODES,
    TOO_MANY_STEPS,
)
from ..calls import RESET, Log
from ..faults import describe

# Seeds drawn at random coincide now and then, but not this many times running.
SEEDS_THAT_SHOW_A_HABIT = 30
MAX_COPIES = 8  # that are kept alive, to see whether one was played in place of the original


class Misuse(BaseException):
    """The environment's rules were broken. Not an Exception, so `except Exception` lets it by."""

    def __init__(self, message: str, mistake: str | None = None) -> None:
        super().__init__(message)
        self.mistake = mistake


class SettingError(BaseException):
    """The course's environment or arguments raised an error, after the actions in `log`."""

    def __init__(self, error: Exception, log: Log) -> None:
        line = traceback.extract_tb(error.__traceback__)[-1]
        place = f"`{line.name}`, line {line.lineno}"
        super().__init__(f"The environment or an argument raised {describe(error)}, in {place}.")
        self.log = log

    @classmethod
    def unless_exhausted(cls, error: Exception, log: Log) -> BaseException:
        """Return the error as the course's, unless student code has used up memory or stack."""
        return error if isinstance(error, MemoryError | RecursionError) else cls(error, log)


class _Family:
    """What an environment shares with its copies, whether `copy` or `pickle` makes them."""

    def __init__(
        self, problem: Problem, rng: np.random.Generator, on_step: Callable[[], None]
    ) -> None:
        self.problem, self.rng, self.on_step = problem, rng, on_step
        self.copies: list[RecordingEnv] = []

    def __reduce__(self) -> tuple[Any, ...]:
        _families[id(self)] = self
        return _family, (id(self),)


_families: WeakValueDictionary[int, _Family] = WeakValueDictionary()


def _family(key: int) -> _Family:
    return _families[key]


class RecordingEnv(gym.Env):
    """A problem as a Gymnasium environment that logs each reset and action in `actions_taken`."""

    # Like any environment with no time limit of its own, it has `max_episode_steps` None.
    spec = EnvSpec("Exercise-v0")

    def __init__(
        self,
        problem: Problem,
        seed: int,
        max_episodes: int | None,
        rng: np.random.Generator,
        on_step: Callable[[], None] = lambda: None,
        max_steps: int | None = None,
    ) -> None:
        """`rng` serves the spaces' `sample`."""
        self.metadata = {"render_modes": []}
        self._spaces, self._family = problem.spaces(), _Family(problem, rng, on_step)
        self.actions_taken: Log = []
        self._dynamics = problem.open(seed)
        self._is_continuous = is_continuous(self._spaces[1])
        self._n_actions = 0 if self._is_continuous else int(self._spaces[1].n)
        self._max_episodes, self._max_steps = max_episodes, max_steps
        self._finished = self._steps = 0
        self._playing = False
        self._truncated = False
        self._seeds: list[int | None] = []

    # Built on demand: they are slow beside a run of a few steps, and much code reads neither.
    @cached_property
    def observation_space(self) -> Any:  # type: ignore[override]
        space = self._spaces[0]
        if isinstance(space, Interval):
            return self._box(space)
        return self._discrete(space) if isinstance(space, Finite) else space

    @cached_property
    def action_space(self) -> Any:  # type: ignore[override]
        space = self._spaces[1]
        return self._box(space) if self._is_continuous else self._discrete(space)

    def _box(self, space: Any) -> Any:
        return gym.spaces.Box(space.low, space.high, dtype=space.dtype, seed=self._family.rng)

    def _discrete(self, space: Any) -> Any:
        start = int(getattr(space, "start", 0))
        return gym.spaces.Discrete(space.n, seed=self._family.rng, start=start)

    def __getstate__(self) -> dict[str, Any]:
        """Return the state without the spaces, whose copy of `rng` would repeat its draws."""
        return {name: value for name, value in vars(self).items() if not name.endswith("_space")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if len(self._family.copies) < MAX_COPIES:
            self._family.copies.append(self)

    def played_copy(self) -> RecordingEnv:
        """Return itself, unless the code left it untouched and learned in a copy."""
        if not self._family.copies or self._steps:
            return self
        # Other copies may only have been tried out.
        return max(
            reversed(self._family.copies),  # of two alike, the later
            key=lambda env: (env._finished == env._max_episodes, len(env.actions_taken)),
        )

    @property
    def same_seed(self) -> bool:
        """Whether every one of many resets was given the same seed."""
        seeds = self._seeds
        return len(seeds) >= SEEDS_THAT_SHOW_A_HABIT and None not in seeds and len(set(seeds)) == 1

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        # The randomness belongs to the grader, so a seed is noted and not used.
        self._seeds.append(seed)
        self.actions_taken.append(RESET)
        self._playing = self._finished != self._max_episodes
        try:
            return self._dynamics.reset(), {}
        except Exception as error:
            raise SettingError.unless_exhausted(error, self.actions_taken) from None

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._playing or self._steps == self._max_steps:
            raise self._out_of_turn()
        logged: int | list[float]
        taken: int | np.ndarray
        if type(action) is int and 0 <= action < self._n_actions:  # most steps, so spared a call
            logged = taken = action
        else:
            logged, taken = self._read(action)
        self.actions_taken.append(logged)
        self._steps += 1
        try:
            observation, reward, terminated, truncated = self._dynamics.step(taken)
        except Exception as error:
            if self._is_continuous and not self.action_space.contains(taken):
                bounds = f"which is outside {self.action_space}"
                raise Misuse(f"env.step() failed on the action {taken}, {bounds}.") from None
            raise SettingError.unless_exhausted(error, self.actions_taken) from None
        self._family.on_step()
        if terminated or truncated:
            self._playing = False
            self._truncated = not terminated
            self._finished += 1
        return observation, reward, terminated, truncated, {}

    def render(self, *args: Any, **options: Any) -> None:
        """Do nothing: nobody is watching, and a leftover call should cost nothing."""

    def as_taken(self, logged: Any) -> Any:
        """Return the action that an entry of the log stands for."""
        return np.reshape(logged, self._spaces[1].shape) if self._is_continuous else logged

    def _read(self, action: Any) -> tuple[int | list[float], int | np.ndarray]:
        """Return the action as it is logged, and as the dynamics take it."""
        try:
            if not self._is_continuous:
                number = read_discrete(action, self._n_actions)
                return number, number
            numbers = read_continuous(action, self._spaces[1], lambda: self._takes_scalar)
        except BadActionError as error:
            raise Misuse(str(error)) from None
        return numbers, as_array(numbers, self._spaces[1])

    @cached_property
    def _takes_scalar(self) -> bool:
        """Whether the environment takes a bare number as an action. A spare copy is asked."""
        space = self._spaces[1]
        if space.low.size != 1:
            return False
        try:
            spare = self._family.problem.open(0)
            spare.reset()
            spare.step(float(action_at(space, 0.5).item()))
        except Exception:
            return False
        return True

    def _out_of_turn(self) -> Misuse:
        """Return the error for a step that is taken when none may be."""
        if self._steps == self._max_steps:
            return Misuse(
                f"Your code began step {self._steps + 1:,}, but it should take {self._steps:,} "
                "in all.",
                TOO_MANY_STEPS,
            )
        if not self.actions_taken:
            return Misuse("env.step was called before env.reset().", MISSING_RESET)
        if self.actions_taken[-1] == RESET:
            return Misuse(
                f"Your code began episode {self._finished + 1}, but was asked for only "
                f"{self._max_episodes}.",
                TOO_MANY_EPISODES,
            )
        flag = "truncated" if self._truncated else "terminated"
        return Misuse(
            f"env.step was called again after it had returned {flag}=True. The episode is over "
            "then, and the next one starts with env.reset().",
            STEPS_AFTER_TRUNCATED if self._truncated else STEPS_AFTER_TERMINATED,
        )
