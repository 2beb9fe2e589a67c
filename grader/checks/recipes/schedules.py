"""Checks of an epsilon that is multiplied by `epsilon_decay` after each episode, down to a floor.

A test of actions pools its runs, and those that a mistake gets right water down the others. So the
start, the decay and the floor each have a check, with runs in which little else matters.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

from ...environments.problems import Ending, Scripted
from ...parameters import Names
from ...sandbox.calls import Driver
from ..actions import Actions
from ..base import Check
from ..cases import Case, Scenario
from .learning import ACTIONS, MEDIUM_RUN_SECONDS, UPDATE, with_call_options
from .worlds import Worlds, one_state, script

N_ACTIONS = 8  # with so many, an exploring action is seldom the greedy one
# Epsilon's start, decay and floor, and the episodes.
Schedule = tuple[float, float, float, Sequence[tuple[int, Ending]]]
SCHEDULES: dict[str, dict[str, Schedule]] = {
    "first episode's epsilon": {
        "one episode": (0.95, 0.01, 0.0, script([80])),
    },
    "decay of epsilon": {
        "a fast decay": (1.0, 0.2, 0.0, [(3, "truncated"), (150, "terminated"), (150, "both")]),
        "a slow decay": (0.9, 0.93, 0.0, script([12] * 40)),
    },
    "floor under epsilon": {
        "reaching the floor": (1.0, 0.55, 0.5, script([2, 500])),
        "staying on the floor": (0.9, 0.1, 0.4, script([1, 60, 60, 60])),
    },
}
# Distinguishes a decay at every step from one that comes an episode early.
GENTLE_DECAY: Schedule = (1.0, 0.7, 0.1, script([100, 60]))


def without_decay(rng: Random, case: Case) -> Case:
    """Return the `extra` arguments that hold epsilon still, so that the rest can be judged."""
    return {"epsilon_decay": 1.0, "epsilon_min": 0.0}


def decay_checks(
    *,
    weight: float = 0.5,
    worlds: Worlds | None = None,
    names: Names | None = None,
    driver: Driver | None = None,
    results: tuple[str, ...] = (),
) -> list[Check]:
    """Return three checks, each of that `weight`, to follow those of `learning_checks`.

    Cases offer `epsilon`, `epsilon_decay` and `epsilon_min`. The reference says what they mean.
    """

    def scenario(name: str, schedule: Schedule) -> Scenario:
        return Scenario(name, partial(_cases, worlds or Worlds(), schedule), MEDIUM_RUN_SECONDS)

    checks: list[Check] = []
    diagnostic = [scenario("a gentle decay", GENTLE_DECAY)]
    for name, schedules in SCHEDULES.items():
        checks.append(
            Actions(
                name,
                [scenario(label, schedule) for label, schedule in schedules.items()],
                weight=weight,
                # One slip in a schedule would fail several, and should cost once.
                needs=[UPDATE, ACTIONS, *(earlier.name for earlier in checks)],
                ties=True,
                learned=True,
                diagnostic=diagnostic,
            )
        )
    return with_call_options(checks, names, driver, results)


def _cases(worlds: Worlds, schedule: Schedule, rng: Random) -> Iterator[Case]:
    """Yield a case with positive rewards far apart, so that one action is soon clearly greedy."""
    start, decay, floor, episodes = schedule
    rewards = rng.sample(range(1, N_ACTIONS + 1), N_ACTIONS)
    env = Scripted(one_state(rewards, noise=0.3), episodes)
    case = worlds.case(rng, 1, N_ACTIONS, episodes, env=env, epsilon=start, gamma=0.2)
    yield case | {"epsilon_decay": decay, "epsilon_min": floor}
