"""What a course author writes to declare an experiment, and what each of its runs is given."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import gymnasium as gym
import numpy as np

from ..environments.env import TableEnv
from ..environments.table import Table
from ..sandbox.child.quick_choice import QuickGenerator
from ..seeds import derive
from .episodes import one_for_each_episode

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from .functions import LazyFunction

# For each setting, in the order declared, what its runs returned.
Results = Mapping[Any, Sequence[Any]]
Env = TypeVar("Env", bound=gym.Env)


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """An experiment that runs students' functions, and draws what they do.

    `run(run, setting)` is called `repeats` times for each setting, in any process and order.

    It returns numbers, arrays or containers of them. `draw(figure, results)` then fills an empty
    Matplotlib figure, whose title is the description.
    """

    name: str
    description: str
    needs: Sequence[str]  # the exercises that its runs call
    run: Callable[[Run, Any], Any]
    draw: Callable[[Figure, Results], None]
    settings: Sequence[Hashable] = (None,)
    repeats: int = 1


class Run:
    """One repeat of one setting. Settings share each repeat's seed, so curves come out smooth."""

    def __init__(self, functions: Mapping[str, LazyFunction], seed: int, index: int) -> None:
        self.index = index  # from 0 to `repeats - 1`
        self.rng = QuickGenerator(np.random.PCG64(derive(seed, index, "rng")))
        self._functions = functions
        self._seeds = random.Random(derive(seed, index, "others"))
        # Any source of randomness is right, so each must follow the seed and differ between runs.
        random.seed(self._next_seed())
        np.random.seed(self._next_seed())

    def env(self, table: Table, limit: int | None = None) -> TableEnv:
        """Return a freshly seeded environment."""
        return self.seeded(TableEnv(table, limit))

    def seeded(self, env: Env) -> Env:
        """Return any Gymnasium environment, made to follow this run's seed."""
        env.reset(seed=self._next_seed())
        env.action_space.seed(self._next_seed())
        return env

    def call(
        self, name: str, *arguments: Any, shape: tuple[int, ...], part: int | None = None
    ) -> np.ndarray:
        """Return an exercise's result as an array of that shape, whichever allowed form it had.

        Of a result that is a tuple, `part` is taken.
        """
        return self._function(name).call(arguments, shape, part)

    def use(self, name: str, *arguments: Any) -> Any:
        """Return an exercise's result as it came, such as a trained network or an object."""
        return self._function(name).use(arguments)

    def torch(self) -> Any:
        """Return PyTorch, made to follow this run's seed. It is not imported until now."""
        import torch

        torch.set_num_threads(1)  # small networks gain nothing from more, and runs share the cores
        torch.manual_seed(self._next_seed())
        return torch

    def finished(self, records: Collection[float], n_episodes: int) -> list[float]:
        """Return a record of each episode, as `RecordEpisodeStatistics` keeps, if none is lost."""
        return one_for_each_episode(records, n_episodes, "Your code")

    def _function(self, name: str) -> LazyFunction:
        if name not in self._functions:
            raise LookupError(f"{name} is not among the experiment's `needs`")
        return self._functions[name]

    def _next_seed(self) -> int:
        return self._seeds.getrandbits(32)
