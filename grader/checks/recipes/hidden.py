"""The usual checks of a learning loop that makes random draws which the environment never sees.

Every sequence of such draws is tried, so results are compared in many runs of a few steps. Long
runs test the actions alone, on problems where no hidden draw can change which action is greedy.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from ...environments.problems import Ending, Scripted
from ...environments.table import Table
from ...parameters import Names
from ...sandbox.calls import Driver
from ..actions import Actions
from ..base import Check
from ..cases import Case, Results, Scenario
from ..convergence import Converges
from ..draws import Draw, Draws
from ..endings import Endings
from ..replay import Replay
from ..runs import Run
from .learning import (
    ACTIONS,
    ENDING,
    MEDIUM_RUN_SECONDS,
    TRUNCATION,
    UPDATE,
    long_run,
    waiting_for,
    with_call_options,
)
from .tallies import COUNTING
from .worlds import LONG_EPISODE, Worlds, script


class HiddenDraws(Actions):
    """Tests only the draws that the environment never sees, as the results reveal them.

    Its runs are pooled, so a bias that only special runs bring out needs a check of its own.
    """

    def __init__(
        self, name: str, scenarios: Sequence[Scenario], *, weight: float = 1, needs: Sequence[str]
    ) -> None:
        super().__init__(name, scenarios, weight=weight, needs=needs, learned=True)

    @staticmethod
    def _tested(run: Run, draws: Draws) -> Draws:
        # A solution that draws nothing is sure of its result, and is not merely silent about it.
        return draws.only(hidden=True) or Draws([Draw(0, [1.0], 0, True, True)])


class SeenActions(Actions):
    """Tests only the actions taken, so that an unfair hidden draw costs one check and not two."""

    @staticmethod
    def _tested(run: Run, draws: Draws) -> Draws:
        return draws.only(hidden=False)


@dataclass(frozen=True)
class ShortWorlds:
    """The cases of a learner with hidden draws, most of them short enough to search.

    Searched runs have at most five steps. Most never explore: negative rewards then make every
    learner try each action in turn, and positive ones make it repeat its first.
    """

    worlds: Worlds

    def tiny(self, rng: Random) -> Iterator[Case]:
        """Yield cases that can be worked by hand."""
        for n_states, lengths in ((1, [1]), (1, [1, 1]), (1, [2]), (2, [3]), (1, [1, 2])):
            yield self.worlds.by_hand(rng, n_states, 2, script(lengths))
        for mean in (2, -2):
            yield self.worlds.by_hand(rng, 1, 2, script([1, 1, 2]), mean=mean, epsilon=0.0)

    def varied(self, rng: Random) -> Iterator[Case]:
        """Yield cases at the ends of each parameter's range."""
        settings: list[dict[str, Any]] = [
            {"gamma": 1.0, "mean": 4, "scale": 1e3},
            {"gamma": 0.0, "epsilon": 1.0},
            {"alpha": 1.0, "mean": 1, "scale": 1e-3},
            {"alpha": 0.003, "mean": -4},
        ]
        for setting in settings:
            yield self.worlds.case(rng, 1, 2, script([1, 1, 2]), **setting)
        for lengths in ([1, 2], [3], [1, 1, 2]):
            yield self.worlds.case(rng, 2, 2, script(lengths), mean=3, epsilon=0.0)

    def many(self, rng: Random) -> Iterator[Case]:
        """Yield enough cases to show a slip that only some outcomes of the draws bring out."""
        shapes = ((2, [1, 1, 2]), (2, [2]), (3, [1, 1, 1]), (2, [1, 1]))
        for n_actions, lengths in shapes * 16 + shapes[:1] * 8:
            yield self.worlds.case(rng, 1, n_actions, script(lengths), mean=-4, epsilon=0.0)
        for _ in range(4):
            yield self.worlds.case(rng, 2, 2, script([3]), mean=4, epsilon=0.0)

    def aliased(self, rng: Random) -> Iterator[Case]:
        """Yield cases that end on a live state's number, or with both flags."""
        yield from self._ended(rng, "aliased")
        yield from self._ended(rng, "both")

    def truncated(self, rng: Random) -> Iterator[Case]:
        """Yield cases in which an episode is truncated."""
        yield from self._ended(rng, "truncated")

    def clear_cut(self, rng: Random) -> Iterator[Case]:
        """Yield long cases in which no hidden draw can change which action is greedy.

        One action of each state pays so well, and the others so badly, that every estimate keeps
        the sign of its reward.
        """
        for n_actions, lengths, epsilon in (
            (2, [2, 4, 3] * 12, 0.45),
            (5, [1, 1, 2] * 80, 0.75),
            (5, [LONG_EPISODE], 0.75),
        ):
            outcomes = [
                [
                    [
                        (0.5, following, 5.0 if action == best else -5.0, False)
                        for following in (0, 1)
                    ]
                    for action in range(n_actions)
                ]
                for best in rng.sample(range(n_actions), 2)
            ]
            episodes = script(lengths)
            env = Scripted(Table(outcomes, [0.5, 0.5], noise=1.0), episodes)
            yield self.worlds.case(rng, 2, n_actions, episodes, env=env, gamma=0.2, epsilon=epsilon)

    def _ended(self, rng: Random, ending: Ending) -> Iterator[Case]:
        for before in (1, 1, *[2] * 10):
            episodes = [*script([1] * before), (1, ending)]
            yield self.worlds.by_hand(rng, 1, 2, episodes, mean=4, epsilon=0.0)
        episodes = [(1, "terminated"), (1, ending), (1, "terminated")]
        yield self.worlds.by_hand(rng, 1, 2, episodes, mean=4, epsilon=0.9)


@dataclass(frozen=True)
class _Counted:
    """Thousands of episodes with no noise, whose result shows how many updates were made.

    A class, so that two scenarios in equal worlds are equal and share their run.
    """

    worlds: Worlds

    def __call__(self, rng: Random) -> Iterator[Case]:
        for case in self.worlds.always_exploring(rng):
            env = case["env"]
            yield case | COUNTING | {"env": replace(env, table=replace(env.table, noise=0.0))}


def counted_episodes(worlds: Worlds | None = None) -> Scenario:
    """Return the run in which `hidden_draw_checks` looks for a falling epsilon.

    Give it to a `Tallies` as well, which then finds a change of alpha at no further cost.
    """
    return long_run("thousands of episodes", _Counted(worlds or Worlds()), searched=False)


def hidden_draw_checks(
    draws: str,
    *convergence: Converges,
    worlds: Worlds | None = None,
    more: Sequence[Scenario] = (),
    names: Names | None = None,
    driver: Driver | None = None,
    results: Results = (),
) -> list[Check]:
    """Return the checks of an epsilon-greedy learner that makes hidden draws.

    They are those of `learning_checks` for a learner that bootstraps after truncation, and one
    more, named `draws`, of how the hidden draws fall.

    `more` are further short runs, in which the result, the actions and the draws are all tested.
    """
    short = ShortWorlds(worlds or Worlds())
    tiny, varied = Scenario("tiny runs", short.tiny), Scenario("varied runs", short.varied)
    many = [Scenario("many short runs", short.many), *more]
    long = Scenario("clear-cut actions", short.clear_cut, MEDIUM_RUN_SECONDS, searched=False)
    aliased = Scenario("aliased endings", short.aliased)
    floor = long_run("no exploring", short.worlds.never_exploring, searched=False)
    drawn = [*many, long, counted_episodes(short.worlds), floor]
    checks = [
        Replay(UPDATE, [tiny, varied, *many], weight=2),
        Endings(ENDING, [aliased], short.worlds.long_episode, needs=[UPDATE]),
        Replay(TRUNCATION, [Scenario("truncated", short.truncated)], needs=[UPDATE]),
        SeenActions(ACTIONS, drawn, needs=[UPDATE], ties=True, learned=True),
        HiddenDraws(draws, many, needs=[UPDATE]),
        *waiting_for([UPDATE, ACTIONS, draws], convergence),
    ]
    return with_call_options(checks, names, driver, results)
