"""An environment together with its randomness, so that two processes can build the same one."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from .table import Simulator, StepResult, Table

Ending = Literal["terminated", "aliased", "truncated", "both", "interrupted"]


class LongEnough(BaseException):
    """Ends a call at the last step of an "interrupted" episode. `except Exception` lets it by."""

    @classmethod
    def after(cls, steps: int) -> LongEnough:
        """Return the error for a case of so many steps."""
        return cls(f"all is well: this case asks only that {steps:,} steps be taken")


class Dynamics(Protocol):
    """One copy of a problem, being played."""

    def reset(self) -> Any:
        """Start an episode, and return its first observation."""

    def step(self, action: Any) -> tuple[Any, float, bool, bool]:
        """Return the observation, the reward, `terminated` and `truncated`."""


class Finite(NamedTuple):
    """All that a reference reads of a `Discrete` space, without the import of gymnasium."""

    n: int


class Interval:
    """A float32 `Box` of `size` numbers, without the import of gymnasium. A bound may be a list."""

    dtype = np.dtype(np.float32)

    def __init__(self, size: int, low: Any = -math.inf, high: Any = math.inf) -> None:
        self.shape = (size,)
        self.low, self.high = np.full(size, low, self.dtype), np.full(size, high, self.dtype)

    def __repr__(self) -> str:
        return f"Interval({self.shape[0]}, {self.low.tolist()}, {self.high.tolist()})"


def is_continuous(space: Any) -> bool:
    """Return whether the space is a `Box` of floats."""
    return hasattr(space, "low") and space.dtype.kind == "f"


class Problem(ABC):
    """What a case holds in place of `env`."""

    @abstractmethod
    def open(self, seed: int) -> Dynamics:
        """Return a fresh copy. Equal seeds and equal actions give equal experience."""

    def open_to_record(self, seed: int) -> Dynamics:
        """Return a fresh copy whose observations can be kept: no later step overwrites them."""
        return self.open(seed)

    @abstractmethod
    def spaces(self) -> tuple[Any, Any]:
        """Return the observation space and the action space."""


@dataclass(frozen=True)
class Natural(Problem):
    """A table whose episodes end when it says so, or are truncated after `limit` steps."""

    table: Table
    limit: int | None = None

    def open(self, seed: int) -> Dynamics:
        return Simulator(self.table, seed, self.limit)

    def spaces(self) -> tuple[Any, Any]:
        return Finite(self.table.n_states), Finite(self.table.n_actions)


@dataclass(frozen=True)
class Scripted(Problem):
    """A table that never ends by itself, with the length and ending of each episode laid down.

    One state is added, never left and never acted in, as the book's terminal state. A
    "terminated" episode ends there; the other endings show a live state's number. The last step
    of an "interrupted" episode raises `LongEnough`, and so never returns.
    """

    table: Table
    episodes: Sequence[tuple[int, Ending]]
    decimals: int | None = None  # rounds the rewards of cases that a student works by hand

    def open(self, seed: int) -> Dynamics:
        return _Script(self, seed)

    def spaces(self) -> tuple[Any, Any]:
        return Finite(self.table.n_states + 1), Finite(self.table.n_actions)


@dataclass(frozen=True)
class Gym(Problem):
    """Any Gymnasium environment whose randomness follows `reset(seed=)`.

    With a `limit`, an episode is also truncated after that many steps.
    """

    make: Callable[[], Any]
    limit: int | None = None

    def open(self, seed: int) -> Dynamics:
        return _Seeded(self.make(), seed, self.limit)

    def spaces(self) -> tuple[Any, Any]:
        env = self.make()
        return env.observation_space, env.action_space


@dataclass(frozen=True)
class Retimed(Problem):
    """A problem whose time limit gives way to this length and ending. It may still terminate."""

    problem: Problem
    steps: int
    ending: Ending

    def open(self, seed: int) -> Dynamics:
        return _Retimed(self.problem.open(seed), self.steps, self.ending)

    def spaces(self) -> tuple[Any, Any]:
        return self.problem.spaces()


@dataclass(frozen=True)
class Steady(Problem):
    """A problem whose experience depends on the actions alone: a spare reset changes nothing."""

    problem: Problem

    def open(self, seed: int) -> Dynamics:
        return _Steadied(self.problem.open(seed))

    def open_to_record(self, seed: int) -> Dynamics:
        return _Steadied(self.problem.open_to_record(seed))

    def spaces(self) -> tuple[Any, Any]:
        return self.problem.spaces()


def _kept(observation: Any) -> Any:
    """Return a copy, since an environment may go on changing the arrays that it returned."""
    return deepcopy(observation) if isinstance(observation, tuple | dict) else copy(observation)


class _Steadied:
    """Plays a `Steady` problem."""

    def __init__(self, dynamics: Dynamics) -> None:
        self._dynamics = dynamics
        self._start: Any = None  # until a step is taken from it

    def reset(self) -> Any:
        if self._start is None:
            self._start = self._dynamics.reset()
        return _kept(self._start)

    def step(self, action: Any) -> tuple[Any, float, bool, bool]:
        self._start = None
        return self._dynamics.step(action)


class _Script(Simulator):
    """Plays a `Scripted` problem."""

    def __init__(self, problem: Scripted, seed: int) -> None:
        # An index, since from Python 3.14 `itertools.cycle` cannot be copied with its environment.
        self._episodes, self._episode = problem.episodes, 0
        length, self._ending = self._episodes[0]
        super().__init__(problem.table, seed, length)
        self._decimals = problem.decimals
        self._terminal = problem.table.n_states

    def _last_step(self, state: int, reward: float, terminated: bool) -> StepResult:
        # Moving on here, and not at a reset, lets a spare reset leave the script where it was.
        ending = self._ending
        if ending == "interrupted":
            raise LongEnough.after(self._limit)
        self._episode = (self._episode + 1) % len(self._episodes)
        self._limit, self._ending = self._episodes[self._episode]
        if ending == "terminated":
            return self._terminal, reward, True, False
        return state, reward, ending != "truncated", ending != "aliased"


class _Retimed:
    """Plays a `Retimed` problem."""

    def __init__(self, dynamics: Dynamics, steps: int, ending: Ending) -> None:
        self._dynamics, self._limit, self._ending = dynamics, steps, ending
        self._steps = 0

    def reset(self) -> Any:
        self._steps = 0
        return self._dynamics.reset()

    def step(self, action: Any) -> tuple[Any, float, bool, bool]:
        observation, reward, terminated, _ = self._dynamics.step(action)
        self._steps += 1
        if terminated or self._steps < self._limit:
            return observation, reward, terminated, False
        if self._ending == "interrupted":
            raise LongEnough.after(self._limit)
        return (
            observation,
            reward,
            self._ending != "truncated",
            self._ending in ("truncated", "both"),
        )


class _Seeded:
    """Plays a `Gym` problem, whose first reset is seeded."""

    def __init__(self, env: Any, seed: int, limit: int | None) -> None:
        self._env, self._limit, self._steps = env, limit, 0
        self._seed: int | None = seed

    def reset(self) -> Any:
        observation, _ = self._env.reset(seed=self._seed)
        self._seed, self._steps = None, 0
        return _kept(observation)

    def step(self, action: Any) -> tuple[Any, float, bool, bool]:
        observation, reward, terminated, truncated, _ = self._env.step(action)
        self._steps += 1
        truncated = truncated or self._steps == self._limit
        return _kept(observation), float(reward), bool(terminated), bool(truncated)
