"""Small random problems. Textbook ones are so regular that wrong formulas often work on them."""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise
from random import Random

import numpy as np

from .table import Table

TWENTIETHS = 20  # probabilities are multiples of 0.05, which a student can work with by hand
ZERO_ABOVE = 0.6  # a uniform draw above this gives an action probability 0, where that is allowed


def random_policy(rng: Random, n_states: int, n_actions: int, *, zeros: bool = False) -> np.ndarray:
    """Return uneven probabilities in twentieths, above 0 unless `zeros` (so up to 20 actions)."""
    draw, least = rng.random, int(not zeros)
    spare, others, rows = TWENTIETHS - least * n_actions, range(n_actions - 1), []
    for _ in range(n_states):
        cuts = [
            spare if zeros and draw() > ZERO_ABOVE else int(draw() * (spare + 1)) for _ in others
        ]
        rows.append(_shares(spare, least, int(draw() * n_actions), *sorted(cuts)))
    return np.array(rows)


@lru_cache(maxsize=4096)
def _shares(spare: int, least: int, turn: int, *cuts: int) -> tuple[float, ...]:
    probabilities = [(high - low + least) / TWENTIETHS for low, high in pairwise([0, *cuts, spare])]
    return *probabilities[turn:], *probabilities[:turn]


def random_table(
    rng: Random,
    n_states: int,
    n_actions: int,
    *,
    one_start: bool = False,
    mean: float = 0.0,
    scale: float = 1.0,
) -> Table:
    """Return a table that never ends. Rewards are noisy, within `3 * scale` of `mean * scale`."""
    draw = rng.random

    def outcomes() -> list[tuple[float, int, float, bool]]:
        probability = 0.2 + 0.6 * draw()
        return [
            (probability, int(draw() * n_states), (mean + 2 * draw() - 1) * scale, False),
            (1 - probability, int(draw() * n_states), (mean + 2 * draw() - 1) * scale, False),
        ]

    start = [1 / n_states] * n_states
    if one_start:
        start = [0.0] * n_states
        start[rng.randrange(n_states)] = 1.0
    table = [[outcomes() for _ in range(n_actions)] for _ in range(n_states)]
    return Table(table, start, noise=2 * scale)


def random_model(rng: Random, n_states: int, n_actions: int, ending: float) -> np.ndarray:
    """Return P[s, a, s2]. A step ends the episode with probability `ending / 4` to `ending`."""
    P = random_policy(rng, n_states * n_actions, n_states, zeros=n_states > 2)
    going_on = [1 - ending * rng.choice((0.25, 0.5, 1)) for _ in P]
    return (P * np.array(going_on)[:, None]).reshape(n_states, n_actions, n_states)


def random_values(rng: Random, *shape: int, low: float = -3, high: float = 3) -> np.ndarray:
    """Return numbers with one decimal, which a student can check by hand."""
    values = [round(rng.uniform(low, high), 1) for _ in range(int(np.prod(shape)))]
    return np.array(values).reshape(shape)
