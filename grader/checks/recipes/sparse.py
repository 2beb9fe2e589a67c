"""Problems like the textbook's, whose rewards are whole and mostly zero.

Noisy rewards among a few states hide code that treats a zero as special, or that loses a small
share of a distant reward.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random

from ...environments.problems import Scripted
from ...environments.table import Table
from ..cases import Case
from .worlds import Worlds, script


def corridor(rewards: Sequence[Sequence[float]], lengths: Sequence[int]) -> Scripted:
    """Return a problem in which each step goes one state on from 0, and pays rewards[s][a]."""
    n_states = len(rewards)
    outcomes = [
        [[(1.0, (state + 1) % n_states, reward, False)] for reward in row]
        for state, row in enumerate(rewards)
    ]
    episodes = script(lengths)
    return Scripted(Table(outcomes, [1.0] + [0.0] * (n_states - 1)), episodes)


class SparseWorlds(Worlds):
    """Worlds whose varied cases include corridors with sparse rewards."""

    def varied(self, rng: Random) -> Iterator[Case]:
        """Yield the usual varied cases, and then corridors."""
        yield from super().varied(rng)
        # Zeros come before and after other rewards, and with gamma 1 some returns cancel to zero.
        rewards = [[0.0, 0.0], [1.0, 1.0], [-1.0, -1.0], [0.0, 2.0]]
        for gamma in (1.0, 0.8):
            yield self.along(rng, rewards, [2, 1, 3, 5, 4, 3], gamma=gamma)
        # Only the last step pays, so each state's estimate is its share of that one reward.
        for length, gamma, lam in ((14, 0.6, 0.7), (36, 0.95, 0.9)):
            rewards = [[0.0, 0.0]] * (length - 1) + [[1.0, 1.0]]
            yield self.along(rng, rewards, [length], gamma=gamma, alpha=0.9) | {"lam": lam}

    def along(
        self,
        rng: Random,
        rewards: Sequence[Sequence[float]],
        lengths: Sequence[int],
        **settings: float,
    ) -> Case:
        """Return a case in a corridor."""
        env = corridor(rewards, lengths)
        given: Case = {"env": env, **settings}
        return self.case(rng, len(rewards), len(rewards[0]), env.episodes, **given)
