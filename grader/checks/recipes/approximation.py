"""Further arguments for traces, linear methods and policy gradients.

The `with_...` functions are for `Worlds(extra=...)`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from ...environments.features import random_features, random_tiles
from ...environments.generated import random_values
from ...environments.problems import Ending, Scripted
from .. import horizon
from ..cases import Case
from .sparse import SparseWorlds

# The most that a run's updates of a policy may add up to, were every reward the largest. With
# features of squared length up to 2, that keeps preferences below the 88 at which float32's `exp`
# overflows. It also limits how far one update can magnify the rounding of those before it.
POLICY_TRAVEL = 30.0


def with_trace_decay(rng: Random, case: Case) -> Case:
    """Return `lam`, and an `alpha` at which no trace makes an update enlarge its own error."""
    if case["n"] == 1 or case["n"] > 10:  # lam does for traces what n does for n-step methods
        lam = float(case["n"] > 1)
    else:
        # Neither gamma nor alpha nor its own complement, any of which could then stand in for it.
        lam = rng.choice([x for x in (0.3, 0.75, 0.9) if x not in (case["gamma"], case["alpha"])])
    longest = max(length for length, _ in case["env"].episodes)
    largest_trace = sum((case["gamma"] * lam) ** age for age in range(longest))
    return {"lam": lam, "alpha": min(case["alpha"], round(2 / largest_trace, 3))}


def with_features(rng: Random, case: Case) -> Case:
    """Return `features`, with a row for each state."""
    problem = case["env"]
    n_features = rng.randint(2, 3) if problem.decimals else rng.randint(1, 6)
    # With a single weight, a wrong result of a long run could be near the right one by chance.
    n_features = max(n_features, min(problem.table.n_states // 2, 6))
    return {"features": random_features(rng, problem.table.n_states, n_features)}


def with_tiles(rng: Random, case: Case) -> Case:
    """Return `tiles` and `n_tiles`, and an `alpha` that is shared out among the tilings."""
    problem = case["env"]
    n_tilings = 2 if problem.decimals else rng.choice((4, 5))
    tiles = random_tiles(rng, problem.table.n_states, n_tilings)
    return {"tiles": tiles, "n_tiles": tiles.n_tiles, "alpha": case["alpha"] / n_tilings}


class SoftmaxWorlds(SparseWorlds):
    """Worlds for a softmax policy.

    Cases also offer `features`, `initial_theta`, `alpha_theta` (which `alpha` equals) and
    `alpha_w`. The policy's step size is cut to suit the run, so that no right softmax overflows.
    """

    def greedy(self, rng: Random) -> Iterator[Case]:
        """Yield cases in which acting on an older policy soon shows.

        A softmax is never sure, but one large step on a good reward all but rules out the other
        actions.
        """
        episodes: list[tuple[int, Ending]] = [(2, "terminated"), (1, "terminated")]
        features = np.array([[1.1, -0.4], [0.0, 0.0]])
        for _ in range(24):
            case = self.by_hand(rng, 1, 5, episodes, mean=10, scale=0.5, gamma=0.5)
            theta = random_values(rng, 2, 5, low=-0.3, high=0.3)
            theta[0] = np.divide(rng.sample(range(-3, 4), 5), 10)  # so that no preferences tie
            yield case | {"features": features, "initial_theta": theta} | _step_sizes(0.8, 0.1)

    def thousands_of_episodes(self, rng: Random) -> Iterator[Case]:
        """Yield the long run, with a step size for its paying episodes: no other moves a policy."""
        for case in super().thousands_of_episodes(rng):
            paying = replace(case["env"], episodes=case["env"].episodes[horizon.EPISODES :])
            alpha_theta = _safe_step_size(paying, case["gamma"], case["alpha_w"])
            yield case | _step_sizes(alpha_theta, case["alpha_w"])

    def case(
        self,
        rng: Random,
        n_states: int,
        n_actions: int,
        episodes: Sequence[tuple[int, Ending]],
        **settings: Any,
    ) -> Case:
        """Return a case with features, initial preferences and both step sizes."""
        case = super().case(rng, n_states, n_actions, episodes, **settings)
        case |= with_features(rng, case)
        theta = random_values(rng, case["features"].shape[1], n_actions, low=-0.8, high=0.8)
        if not case["env"].decimals:  # in tenths, preferences often tie, and rounding then decides
            theta += np.reshape([round(rng.uniform(0, 0.1), 4) for _ in theta.flat], theta.shape)
        alpha_theta = _safe_step_size(case["env"], case["gamma"], case["alpha"])
        return case | {"initial_theta": theta} | _step_sizes(alpha_theta, case["alpha"])


def _step_sizes(policy: float, values: float) -> Case:
    return {"alpha": policy, "alpha_theta": policy, "alpha_w": values}


def _safe_step_size(problem: Scripted, gamma: float, alpha: float) -> float:
    """Return a step size for the policy: below `alpha`, and within `POLICY_TRAVEL`."""
    safe = POLICY_TRAVEL / _largest_total_return(problem, gamma)
    return float(f"{min(0.75 * alpha, safe):.2g}")


def _largest_total_return(problem: Scripted, gamma: float) -> float:
    """Return the most that gamma**t * |G[t]| can add up to. Reward t is in t + 1 such terms."""
    table = problem.table
    means = [abs(mean) for row in table.outcomes for each in row for _, _, mean, _ in each]
    weight = sum((t + 1) * gamma**t for length, _ in problem.episodes for t in range(length))
    return (max(means) + table.noise) * weight
