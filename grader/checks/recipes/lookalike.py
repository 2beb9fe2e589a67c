"""Generated problems whose observations look like those of an author's own environment.

One environment hides many mistakes. In Blackjack a state seldom repeats in an episode, only the
last step pays, and no episode is truncated.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from ...environments.observations import PolicyTable, Relabelled, is_hashable
from ...environments.problems import Gym, Scripted
from ...environments.random_play import random_episodes
from ...errors import CourseError
from ...sandbox.plain_data import to_key
from ..cases import Case, Scenario
from .simpler import POLICIES

Extra = Callable[[Random, Case], Case]


class Lookalike:
    """Relabels a recipe's generated cases, and then adds the author's `extra` arguments."""

    def __init__(self, problem: Gym, extra: Extra | None) -> None:
        self._problem, self._extra = problem, extra

    def scenario(self, generated: Scenario) -> Scenario:
        """Return the scenario with each of its cases relabelled."""
        return replace(generated, generate=_RelabelledCases(generated.generate, self))

    def case(self, rng: Random, case: Case) -> Case:
        """Return the case with the author's observations in place of its states' numbers."""
        env = case["env"]
        if not isinstance(env, Scripted):
            return case  # it is in the author's own environment already
        if not hasattr(self._space, "n") or np.ndim(self._space.n):  # numbers stay as they are
            case = case | self._relabelled(rng, case, env)
        return case | self._extra(rng, case) if self._extra else case

    def _relabelled(self, rng: Random, case: Case, env: Scripted) -> Case:
        needed = env.table.n_states + 1
        if needed > len(self._observations):
            raise CourseError(
                f"anywhere: a generated problem needs {needed} different observations, and random "
                f"play in your environment showed only {len(self._observations)}"
            )
        seen = rng.sample(self._observations, needed)
        changed: Case = {"env": Relabelled(**vars(env), observations=seen, space=self._space)}
        if is_hashable(seen[0]):
            for name in case.keys() & POLICIES:
                changed[name] = PolicyTable(zip(seen, case[name], strict=False))
        return changed

    @cached_property
    def _space(self) -> Any:
        return self._problem.spaces()[0]

    @cached_property
    def _observations(self) -> list[Any]:
        """Return the observations of random play. A space may hold many that never occur."""
        found = {}
        for start, *steps in random_episodes(self._problem):
            # An episode's last observation may be one, such as a bust hand, that no one acts on.
            for observation in (start, *(step[0] for step in steps[:-1])):
                found[to_key(observation)] = observation
        return list(found.values())


@dataclass(frozen=True)
class _RelabelledCases:
    """A scenario's generator, relabelled. It is a class so that equal scenarios stay equal."""

    generate: Callable[[Random], Iterable[Case]]
    lookalike: Lookalike

    def __call__(self, rng: Random) -> Iterator[Case]:
        return (self.lookalike.case(rng, case) for case in self.generate(rng))
