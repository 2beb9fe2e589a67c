"""The usual checks, in an author's own Gymnasium environment."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import cycle, product
from random import Random
from typing import Any, get_args

from ...environments.generated import random_policy
from ...environments.observations import PolicyTable
from ...environments.problems import Ending, Gym, Retimed, is_continuous
from ...environments.random_play import mean_episode_length, random_episodes
from ...parameters import Names
from ...sandbox.calls import Driver
from ..actions import Actions
from ..base import Check
from ..cases import Case, Results, Scenario
from ..convergence import Converges
from ..endings import Endings
from ..replay import Replay
from .learning import (
    ACTIONS,
    ENDING,
    MEDIUM_RUN_SECONDS,
    UPDATE,
    Acts,
    Truncation,
    learning_checks,
    require_option,
    waiting_for,
    with_call_options,
)
from .lookalike import Lookalike
from .worlds import LONG_EPISODE, MOST_ACTIONS

# Enough draws to show an epsilon that is off by a quarter, even between two actions.
STEPS_OF_A_LONG_RUN = 900
MOST_STATES = 10_000  # for which a case offers a random policy
# For continuous actions. No scale is 1, which would hide a variance used in its place, and the
# step sizes shrink by this factor, to suit a sum of gradients over a whole episode.
SCALES, SMALL_STEPS = (0.4, 0.7, 1.6), 0.002
TIME_LIMITS = (2, 3, 4, 7, 12)  # short enough to check by hand, and to keep the tolerance tight
BRIEF_EPISODES = 300


class _GymCases:
    """Generates the cases in an author's environment."""

    def __init__(self, make: Callable[[], Any], extra: Callable[[Random, Case], Case] | None):
        self._problem, self._extra = Gym(make), extra

    def short(self, rng: Random) -> Iterator[Case]:
        """Yield cases of a few episodes, with the ends of each parameter's range."""
        limits = cycle(TIME_LIMITS if self._can_be_cut else [None])
        for n_episodes in (1, 1, 2, 2, 3, 4, 6):
            yield self._case(rng, n_episodes, env=replace(self._problem, limit=next(limits)))
        for ends in ({"gamma": 1.0, "n": 1}, {"gamma": 0.0, "epsilon": 1.0}, {"alpha": 1.0}):
            yield self._case(rng, 3, env=replace(self._problem, limit=next(limits)), **ends)

    def long(self, rng: Random) -> Iterator[Case]:
        """Yield cases with enough steps to test the actions."""
        for epsilon in (0.75, 0.75, 0.5):
            yield self._case(rng, self._many_episodes, epsilon=epsilon)
        if self._can_be_cut:
            # A scale that decays by the episode, or one seed for every reset, needs many to show.
            # With no learning, rounding does not build up and hide the later draws.
            yield self._case(rng, BRIEF_EPISODES, env=replace(self._problem, limit=3), alpha=0.0)

    def endings(self, rng: Random) -> Iterator[Case]:
        """Yield episodes that terminate, or raise both flags, and one beyond the time limit."""
        endings: tuple[Ending, ...] = ("terminated", "both")
        for ending, steps in product(endings, TIME_LIMITS[:3]):
            yield self._case(rng, 2, env=Retimed(self._problem, steps, ending))
        yield from self.one_episode(rng, LONG_EPISODE, "terminated")

    def one_episode(self, rng: Random, steps: int, ending: Ending) -> Iterator[Case]:
        """Yield a case of one episode with that length and ending."""
        yield self._case(rng, 1, env=Retimed(self._problem, steps, ending))

    @property
    def is_continuous(self) -> bool:
        return is_continuous(self._spaces[1])

    @cached_property
    def _can_be_cut(self) -> bool:
        """Return whether this is a control task whose episodes end at a time limit in any case."""
        if not self.is_continuous:
            return False
        return all(episode[-1][3] for episode in random_episodes(self._problem))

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
        if self.is_continuous:
            case |= {"sigma": rng.choice(SCALES), "alpha": case["alpha"] * SMALL_STEPS}
        if (policy := self._policy(rng)) is not None:
            case |= {"policy": policy, "behavior": policy, "target": self._policy(rng)}
        return case | self._extra(rng, case) if self._extra else case

    def _policy(self, rng: Random) -> Any:
        """Return a random policy, if the states are numbers or tuples of them, and few enough."""
        observations, actions = self._spaces
        is_tuple = isinstance(getattr(observations, "spaces", None), tuple)
        ranges = list(map(_members, observations.spaces if is_tuple else [observations]))
        n_states, n_actions = math.prod(map(len, ranges)), len(_members(actions))
        if not (0 < n_states <= MOST_STATES and 0 < n_actions <= MOST_ACTIONS):
            return None
        rows = random_policy(rng, n_states, n_actions)
        return PolicyTable(zip(product(*ranges), rows, strict=True)) if is_tuple else rows


def _members(space: Any) -> range:
    """Return the members of a `Discrete` space. Any other space has none."""
    if not hasattr(space, "n") or space.shape:
        return range(0)
    return range(int(space.start), int(space.start + space.n))


def gym_checks(
    make: Callable[[], Any],
    *convergence: Converges,
    acts: Acts = "by policy",
    extra: Callable[[Random, Case], Case] | None = None,
    anywhere: bool = False,
    truncation: Truncation = "never",
    names: Names | None = None,
    driver: Driver | None = None,
    results: Results = (),
) -> list[Check]:
    """Return the checks of update rule, actions and `convergence`, in the environment `make()`.

    Cases offer what those of `Worlds` do, and `extra` adds or replaces arguments as it does there.
    For `Box` actions they offer `sigma`, `alpha` is small, and the policy counts as learned.
    With `anywhere`, for a method that suits any environment, these are the checks of
    `learning_checks` with its `truncation`: in generated problems whose observations look like
    those of `make()`, and then in `make()` itself. For `Box` actions, `anywhere` adds episodes of
    other lengths and endings in `make()`, out to the horizon.
    """
    require_option("acts", acts, get_args(Acts))
    if not callable(make):
        raise TypeError("give the environment's class, or a function that makes one")
    cases = _GymCases(make, extra)
    short, long = (
        Scenario("short runs", cases.short),
        Scenario("long runs", cases.long, MEDIUM_RUN_SECONDS),
    )
    is_box = False
    with suppress(Exception):  # proofreading explains an environment that cannot be made
        is_box = cases.is_continuous
    if anywhere and not is_box:
        checks = learning_checks(acts=acts, truncation=truncation, more=[short, long])
        lookalike = Lookalike(Gym(make), extra)
        for check in checks:
            check.change_scenarios(lookalike.scenario)
        checks += waiting_for([UPDATE, ACTIONS], convergence)
        return with_call_options(checks, names, driver, results)
    if truncation != "never":
        raise ValueError("truncation: it describes the generated problems, so add anywhere=True")
    learned = acts != "by policy" or is_box
    checks = [Replay(UPDATE, [short, long], weight=2)]
    if anywhere:
        endings = Scenario("other endings", cases.endings, MEDIUM_RUN_SECONDS)
        checks.append(Endings(ENDING, [endings], cases.one_episode, needs=[UPDATE]))
    checks += [
        Actions(
            ACTIONS,
            # A kit records runs that test draws only if it can hold all their outcomes. With
            # runs of its own, this check does not impose that on the update rule's.
            [Scenario("first actions", cases.short), long],
            needs=[UPDATE] if learned else [],
            ties=acts == "greedily",
            learned=learned,
        ),
        *waiting_for([UPDATE, ACTIONS], convergence),
    ]
    return with_call_options(checks, names, driver, results)
