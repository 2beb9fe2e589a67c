"""The usual checks, in an author's own Gymnasium environment."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from random import Random
from typing import Any, get_args

from ...environments.generated import random_policy
from ...environments.problems import Gym
from ...environments.trying import mean_episode_length
from ...parameters import Names
from ...sandbox.calls import Driver
from ..actions import Actions
from ..base import Check
from ..cases import Case, Scenario
from ..convergence import Converges
from ..replay import Replay
from .learning import ACTIONS, ROOMY, UPDATE, Acts, calling, require_option, waiting_for

# Enough draws to show an epsilon that is off by a quarter, even between two actions.
STEPS_OF_A_LONG_RUN = 900


class _Cases:
    def __init__(self, make: Callable[[], Any], extra: Callable[[Random, Case], Case] | None):
        self._problem, self._extra = Gym(make), extra

    def short(self, rng: Random) -> Iterator[Case]:
        for n_episodes in (1, 1, 2, 2, 3, 4, 6):
            yield self._case(rng, n_episodes)
        for ends in ({"gamma": 1.0, "n": 1}, {"gamma": 0.0, "epsilon": 1.0}, {"alpha": 1.0}):
            yield self._case(rng, 3, **ends)

    def long(self, rng: Random) -> Iterator[Case]:
        for epsilon in (0.75, 0.75, 0.5):
            yield self._case(rng, self._many_episodes, epsilon=epsilon)

    @cached_property
    def _many_episodes(self) -> int:
        return max(math.ceil(STEPS_OF_A_LONG_RUN / mean_episode_length(self._problem)), 2)

    @cached_property
    def _spaces(self) -> tuple[Any, Any]:
        return self._problem.spaces()

    def _case(self, rng: Random, n_episodes: int, **settings: Any) -> Case:
        case = {
            "env": self._problem,
            "n_episodes": n_episodes,
            "gamma": rng.choice((0.6, 0.7, 0.85)),
            "alpha": rng.choice((0.2, 0.35, 0.45)),
            "epsilon": rng.choice((0.55, 0.8)),
            "n": rng.randint(2, 4),
            **settings,
        }
        n_states, n_actions = (int(getattr(space, "n", 0)) for space in self._spaces)
        if 0 < n_states <= 10_000 and 0 < n_actions <= 20:
            case["policy"] = case["behavior"] = random_policy(rng, n_states, n_actions)
            case["target"] = random_policy(rng, n_states, n_actions)
        return case | self._extra(rng, case) if self._extra else case


def gym_checks(
    make: Callable[[], Any],
    *convergence: Converges,
    acts: Acts = "by policy",
    extra: Callable[[Random, Case], Case] | None = None,
    names: Names | None = None,
    driver: Driver | None = None,
    results: tuple[str, ...] = (),
) -> list[Check]:
    """Update rule and action choice in the environment that `make()` returns, then `convergence`.

    Cases offer what those of `Worlds` do, and `extra` adds or replaces arguments as it does there.
    """
    require_option("acts", acts, get_args(Acts))
    if not callable(make):
        raise TypeError("give the environment's class, or a function that makes one")
    cases = _Cases(make, extra)
    short, long = Scenario("short runs", cases.short), Scenario("long runs", cases.long, ROOMY)
    learned = acts != "by policy"
    checks = [
        Replay(UPDATE, [short, long], weight=2),
        Actions(
            ACTIONS,
            # A kit records runs that test draws only if it can hold all their outcomes. With
            # runs of its own, this check does not impose that on the update rule's.
            [Scenario("first actions", cases.short), long],
            needs=[UPDATE] * learned,
            ties=acts == "greedily",
            learned=learned,
        ),
        *waiting_for([UPDATE, ACTIONS], convergence),
    ]
    return calling(checks, names, driver, results)
