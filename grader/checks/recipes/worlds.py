"""The scenarios that a learning loop is tried in, each made to bring out one kind of mistake.

A case offers `env`, `n_episodes`, `gamma`, `alpha`, `epsilon`, `n`, `policy`, `target` and
`behavior`. A function takes those it has parameters for, and `extra` supplies any others.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

from ...environments.generated import random_policy, random_table, random_values
from ...environments.problems import Ending, Scripted
from ...environments.table import Table
from .. import horizon
from ..cases import Case

# States, actions and episode lengths, from what can be worked in the head to what needs paper.
TINY_SIZES = (
    (1, 2, [1]),
    (2, 2, [2]),
    (1, 2, [1, 1]),
    (1, 2, [3]),
    (2, 2, [2, 2]),
    (3, 2, [4]),
    (2, 2, [3, 3]),
    (1, 3, [2, 3, 2]),
    (2, 2, [4, 1, 4]),
)
LONG_EPISODE = 1100  # the longest whose result is compared
# With the rare action's ratio, it closes a sixth of an error. A cap then shows after one such
# update, and still does after fifteen.
RARE_STEP_SIZE = 0.14 / horizon.RATIO
MOST_ACTIONS = 20  # that `random_policy` can give a positive probability


@dataclass(frozen=True)
class Worlds:
    """Generates the cases of a learning loop. A method that takes only `rng` makes a scenario."""

    one_start: bool = False  # whether every episode starts in the same state
    extra: Callable[[Random, Case], Case] | None = None  # further or replaced arguments
    # Whether a run may have rewards of exactly 0, and so ties. Not if a tie changes the values.
    zeros: bool = False

    def tiny(self, rng: Random) -> Iterator[Case]:
        """Yield cases that can be worked by hand, smallest first."""
        for n_states, n_actions, lengths in TINY_SIZES:
            yield self.by_hand(rng, n_states, n_actions, script(lengths))

    def varied(self, rng: Random) -> Iterator[Case]:
        """Yield the ends of each range, rewards of one sign or of odd size, and odd ratios."""
        settings: list[dict[str, Any]] = [
            {"gamma": 1.0, "n": 1},
            {"gamma": 0.0, "epsilon": 1.0},
            {"alpha": 1.0, "n": 50},
            {"alpha": 0.003, "mean": -4, "n": 6},
            {"mean": 4, "scale": 1e3, "epsilon": 0.1},
            {"mean": 1, "scale": 1e-3},
        ]
        for setting in settings:
            lengths = [rng.randint(1, 5), rng.randint(7, 12), rng.randint(1, 8), rng.randint(2, 5)]
            episodes = script(lengths)
            yield self.case(rng, rng.randint(2, 4), rng.randint(2, 4), episodes, **setting)
        yield self.case(rng, 9, 2, script([1, 2, 3, 4, 2]))  # far more states than actions
        if self.zeros:
            episodes = script([1, 2, 1] * 4)
            yield self.case(rng, 2, 2, episodes, decimals=0, scale=0.45, gamma=1.0)
        # All but surely, a ratio of zero or a tiny one comes first, then another, then one again.
        for unlikely, taken, lengths in (
            (0.0, 0.5, [9, 2, *[1] * 11, 7]),
            (1e-5, 0.85, [5, 2, 1, 2]),
        ):
            behavior = np.tile([taken, 1 - taken], (3, 1))
            target = np.tile([unlikely, 1 - unlikely], (3, 1))
            episodes = script(lengths)
            yield self.case(rng, 2, 2, episodes, behavior=behavior, target=target)

    def greedy(self, rng: Random) -> Iterator[Case]:
        """Yield cases with no exploration and zeros in the policy, where one wrong action is proof.

        Negative rewards and self-loops keep the greedy action changing.
        """
        for n_states, n_actions, lengths in (
            (1, 2, [2, 2, 2]),
            (2, 2, [3, 3, 3, 3]),
            (1, 3, [4] * 8),
            (3, 3, [5] * 14),
        ):
            policy = random_policy(rng, n_states + 1, n_actions, zeros=True)
            episodes = script(lengths)
            settings = {"epsilon": 0.0, "alpha": 0.8, "gamma": 0.5, "mean": -1, "policy": policy}
            yield self.by_hand(rng, n_states, n_actions, episodes, **settings)

    def ties(self, rng: Random) -> Iterator[Case]:
        """Yield cases with no exploration, among values that are tied or nearly so."""
        # Each action tried falls behind, and leaves the untried ones tied for best.
        yield self.case(rng, 2, 6, script([11, 11]), epsilon=0.0, mean=-4)
        # Values that are small and close are not tied.
        episodes = script([3] * 6)
        yield self.case(rng, 1, 3, episodes, epsilon=0.0, mean=-1, scale=1e-3)
        # With positive rewards, the first action taken stays the only greedy one.
        yield self.case(rng, 1, 5, script([4] * 10), epsilon=0.0, mean=4)

    def opposite_policies(self, rng: Random) -> Iterator[Case]:
        """Yield two states in turn, so that acting for the wrong one shows at every second step."""
        episodes = script([2] * 22)
        env = Scripted(taking_turns(random_values(rng, 2, 2, low=-1, high=1), 2.0), episodes)
        sure = np.eye(2)[[0, 1, 0]]
        soft = 0.05 + 0.9 * sure
        yield self.case(rng, 2, 2, episodes, env=env, policy=sure, behavior=soft, target=soft)

    def many_episodes(self, rng: Random) -> Iterator[Case]:
        """Yield cases that show a drift over time. A large epsilon shows an error soonest."""
        yield self.case(rng, 2, 2, script([2, 4, 3] * 12), epsilon=0.45)
        yield self.case(rng, 2, 5, script([1, 1, 2] * 120), epsilon=0.75)

    def middling_epsilon(self, rng: Random) -> Iterator[Case]:
        """Yield a case that tells apart wrong ways to explore which agree at a large epsilon."""
        yield self.case(rng, 2, 6, script([5] * 150), epsilon=0.4)

    def thousands_of_episodes(self, rng: Random) -> Iterator[Case]:
        """Yield a case that shows a cap on episodes, an early stop, or a late change of alpha.

        Up to the horizon every episode is one step that pays 0, so learning seems to be over.
        Longer episodes then reach the rewards, and the result shows alpha as it is by then.
        """
        n_states, n_actions = 12, 5
        episodes = script([1] * horizon.EPISODES + [4] * 60)
        paying = random_table(rng, n_states, n_actions, mean=2).outcomes[1:]
        onward = [(1 / len(paying), state, 0.0, False) for state in range(1, n_states)]
        table = Table([[onward] * n_actions, *paying], [1.0] + [0.0] * len(paying))
        env = Scripted(table, episodes)
        yield self.case(rng, n_states, n_actions, episodes, env=env, alpha=0.1, gamma=0.9)

    def always_exploring(self, rng: Random) -> Iterator[Case]:
        """Yield a case that shows a cap on episodes, a change of alpha, or a fall of epsilon.

        A fall shows as greedy actions, which are otherwise rare among so many. An epsilon of 1
        would make the probabilities all equal, and so hide which action is greedy.
        """
        episodes = script([1] * horizon.RUN_EPISODES)
        # One action is far the best, so that no near tie decides which is greedy.
        rewards = rng.sample([1.0] + [-1.0] * (MOST_ACTIONS - 1), MOST_ACTIONS)
        env = Scripted(one_state(rewards, noise=0.9), episodes)
        yield self.case(rng, 1, MOST_ACTIONS, episodes, env=env, epsilon=0.99, alpha=0.4)

    def never_exploring(self, rng: Random, steps: int = 2) -> Iterator[Case]:
        """Yield a case that shows a floor under epsilon or an early stop, in episodes of `steps`.

        Rewards are fixed and positive, so the first action stays greedy and its value settles.
        """
        n_actions = 10
        episodes = script([1] + [steps] * (horizon.FLOOR_STEPS // steps))
        rewards = rng.sample(range(1, n_actions + 1), n_actions)
        env = Scripted(one_state(rewards, noise=0.0), episodes)
        yield self.case(rng, 1, n_actions, episodes, env=env, epsilon=0.0, gamma=0.0)

    def rare_action(self, rng: Random, steps: int = 1) -> Iterator[Case]:
        """Yield a case that shows a cap on a ratio, in episodes of that many steps.

        The target mostly takes an action that the behavior all but never does, and that
        pays better. The step size is so small that the ratio makes no update overshoot.
        """
        # Where a visit's weight leaves out its own action, the rare one may get all the weight,
        # which then cancels. One-step episodes, whose weight is 1, give it a counterweight.
        counterweight = [1] * (2 * horizon.RATIO) if steps > 1 else []
        episodes = script(counterweight + [steps] * horizon.RARE_ACTION_EPISODES)
        onward = [[(1.0, 1, reward, False)] for reward in (1.0, -1.0)]
        env = Scripted(Table([onward, onward], [1.0, 0.0]), episodes)
        behavior, target = (
            np.tile([probability, 1 - probability], (3, 1))
            for probability in (horizon.RARE_PROBABILITY, horizon.RARE_TARGET)
        )
        case = self.case(rng, 2, 2, episodes, env=env, gamma=1.0, n=1)
        yield case | {"behavior": behavior, "target": target, "alpha": RARE_STEP_SIZE}

    def aliased(self, rng: Random) -> Iterator[Case]:
        """Yield cases whose last observation is a live state's number, or that raise both flags."""
        endings: tuple[Ending, ...] = ("aliased", "both")
        for ending in endings:
            for n_states, n_actions, lengths in ((1, 2, [1, 1]), (1, 2, [2, 2]), (2, 2, [3, 4, 2])):
                yield self.by_hand(rng, n_states, n_actions, script(lengths, ending), mean=2)
            yield self.case(rng, 2, 2, script([6, 5, 1, 4, 3], ending), mean=2, epsilon=0.9)
        # The second episode ends on the number of a state that only the first has visited.
        env = Scripted(taking_turns(np.full((2, 2), 2.0), 1.0), script([2, 1], "aliased"), 1)
        yield self.by_hand(rng, 2, 2, env.episodes, env=env)

    def long_episode(
        self, rng: Random, steps: int = LONG_EPISODE, ending: Ending = "terminated"
    ) -> Iterator[Case]:
        """Yield a case of one episode with that length and ending."""
        # Nearly equal and nearly sure policies keep a product of probabilities within float32.
        sure = np.eye(5)[[rng.randrange(5) for _ in range(4)]]
        behavior, target = (sure * (1 - 5 * rare) + rare for rare in (0.2 / steps, 0.3 / steps))
        episodes = script([steps], ending)
        settings: Case = {"gamma": 1 - 10 / steps, "epsilon": 0.75, "alpha": 0.1}
        yield self.case(rng, 3, 5, episodes, behavior=behavior, target=target, **settings)

    def truncated(self, rng: Random) -> Iterator[Case]:
        """Yield cases that are truncated after some learning, and seldom enough to search."""
        scripts: list[list[tuple[int, Ending]]] = [
            [(1, "terminated"), (1, "truncated")],
            [(3, "terminated"), (2, "truncated")],
            [(4, "terminated"), (3, "truncated"), (2, "terminated")],
        ]
        for episodes in scripts:
            yield self.by_hand(rng, 1, 2, episodes, mean=2, epsilon=0.9)
        # A greedy learner sticks to one action, so its last updates change the value they rest on.
        yield self.by_hand(rng, 1, 2, scripts[2][:2], mean=4, epsilon=0.0, n=3)
        for n_states, n in ((1, 2), (2, 3), (2, 1), (2, 4)):
            episodes = [(12, "terminated"), (5, "truncated"), (2, "truncated"), (2, "terminated")]
            yield self.case(rng, n_states, 2, episodes, mean=2, epsilon=0.9, n=n)

    def last_draws(self, rng: Random) -> Iterator[Case]:
        """Yield many truncations, to test an action that is drawn but not taken."""
        for _ in range(14):
            yield self.case(rng, 1, 5, [(1, "terminated"), (1, "truncated")], mean=4, epsilon=0.75)
        # Two states take turns and differ in their best action, so that the action just taken
        # cannot pass for the next one, nor that for the first of a new episode.
        episodes = [*script([2, 2]), *script([1], "truncated"), *script([1])]
        for best in (0, 1):
            rewards = np.where(np.eye(2) == best, -2.0, -9.0)
            env = Scripted(taking_turns(rewards, 1.0), episodes, 1)
            yield self.by_hand(rng, 2, 2, episodes, env=env, gamma=0.2, epsilon=0.0)

    def by_hand(
        self,
        rng: Random,
        n_states: int,
        n_actions: int,
        episodes: Sequence[tuple[int, Ending]],
        **settings: Any,
    ) -> Case:
        """Return a case in round numbers."""
        numbers = {
            "gamma": rng.choice((0.6, 0.7, 0.8)),
            "alpha": rng.choice((0.2, 0.4)),
            "epsilon": rng.choice((0.6, 0.8)),
            "n": rng.choice((2, 2, 3)),
        }
        return self.case(rng, n_states, n_actions, episodes, decimals=1, **numbers | settings)

    def case(
        self,
        rng: Random,
        n_states: int,
        n_actions: int,
        episodes: Sequence[tuple[int, Ending]],
        *,
        mean: float = 0.0,
        scale: float = 1.0,
        decimals: int | None = None,
        **settings: Any,
    ) -> Case:
        """Return a case with `n_states` live states and a terminal one.

        Its arguments are random, except for those that `settings` give.
        """
        table = random_table(
            rng, n_states, n_actions, one_start=self.one_start, mean=mean, scale=scale
        )
        policy = random_policy(rng, n_states + 1, n_actions)
        case = {
            "env": Scripted(table, episodes, decimals),
            "n_episodes": len(episodes),
            "gamma": round(rng.uniform(0.5, 0.98), 2),
            "alpha": round(rng.uniform(0.15, 0.7), 2),
            "epsilon": round(rng.uniform(0.3, 0.9), 2),
            "n": rng.randint(2, 4),
            "policy": policy,
            "behavior": policy,
            "target": random_policy(rng, n_states + 1, n_actions),
            **settings,
        }
        return case | self.extra(rng, case) if self.extra else case


def taking_turns(rewards: np.ndarray, noise: float) -> Table:
    """Return two states, each of which leads to the other. Episodes start in state 0."""
    outcomes = [[[(1.0, 1 - s, reward, False)] for reward in rewards[s].tolist()] for s in (0, 1)]
    return Table(outcomes, [1.0, 0.0], noise)


def one_state(rewards: Sequence[float], noise: float) -> Table:
    """Return a single state that leads to itself, with the mean reward of each action."""
    return Table([[[(1.0, 0, float(reward), False)] for reward in rewards]], [1.0], noise)


def script(lengths: Sequence[int], ending: Ending = "terminated") -> list[tuple[int, Ending]]:
    """Return episodes of these lengths that all end alike, for a `Scripted` problem."""
    episodes = {length: (length, ending) for length in set(lengths)}  # alike, they pickle as one
    return [*map(episodes.__getitem__, lengths)]
