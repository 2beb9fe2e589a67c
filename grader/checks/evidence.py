"""A test of drawn actions that is valid at any stopping time, though chances depend on the past.

Each bet says that in one context one event has odds that are off by one factor. Its wealth is the
likelihood ratio, a martingale of mean 1 if the draws follow their chances. So is the mean wealth
of all bets, which by Ville's inequality ever reaches `1 / level` with probability at most `level`.
Where hidden draws leave several histories possible, each bet counts its worst one, which is no
more than it won on the true one.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from .draws import Draw, Draws

MAX_OPTIONS = 6  # the options that get a bet of their own
EVENTS = (
    "{likeliest}",
    "the same as at the draw before",
    "the same as last time in that state",
    "the last option",
    *(f"{{option}} {k}" for k in range(MAX_OPTIONS)),
)
CONTEXTS = (
    "",
    "at the first step of an episode",
    "after the first step of an episode",
    "in the second half of the run",
    "where the best action had just changed",
    "right after a step that stayed in the same state",
    "that the environment never sees",
)
LOG_FACTORS = np.array([-2.5, -1.2, -0.6, -0.25, 0.25, 0.6, 1.2, 2.5])
BETS = (len(CONTEXTS), len(EVENTS), len(LOG_FACTORS))
_GROWTH = np.expm1(LOG_FACTORS)


class History:
    """The draws of one run as arrays: each event's chance, whether it happened, and the contexts.

    With `ties`, equal highest chances are a tie that the student may break in any way. Only
    events whose chance no tie-break can change are kept; the rest get chance 0 and never happen.
    """

    def __init__(
        self,
        draws: Draws,
        states: Sequence[Any],
        starts: list[int],
        halfway: float,
        ties: bool,
    ) -> None:
        self.draws = draws
        rows = np.fromiter(chain.from_iterable(draws.rows), int, 4 * len(draws))
        position, spread, choice, hidden = rows.reshape(-1, 4).T
        before, in_state = _previous(hidden), _previous_in_state(position, hidden, states)

        # A row for each spread. After its options come "the likeliest", and one that never is.
        widths = [len(s) // 8 if isinstance(s, bytes) else s for s in draws.spreads]
        width = max(widths)
        chances = _table(draws, width + 2)
        self.chance = chances[spread, choice]  # of the choice made
        top = chances == np.maximum.reduce(chances, 1, keepdims=True)
        top_chance = np.add.reduce(chances, 1, where=top)
        settled = np.ones_like(top)  # options whose own chance no tie-break can change
        if ties:
            tied = (np.add.reduce(top, 1) > 1) & [isinstance(s, bytes) for s in draws.spreads]
            settled = ~(top & tied[:, None])
            chances *= settled
        chances[:, width] = top_chance

        option = np.empty((len(draws), 4 + min(width, MAX_OPTIONS)), int)
        option[:] = [width, 0, 0, 0, *range(option.shape[1] - 4)]
        earlier = np.concatenate([choice, [width + 1]])  # row -1 stands for no draw
        option[:, 1], option[:, 2] = earlier[before], earlier[in_state]
        option[:, 3] = np.array(widths)[spread] - 1
        self._chances, self._cells = chances.ravel(), option + (spread * (width + 2))[:, None]
        own = np.where(settled[spread, choice], choice, width)
        self.happened = option == own[:, None]
        self.happened[:, 0] = top[spread, choice]
        # Of the choice made, under the tie-break that favours it most.
        self.likelihood = chances[spread, own]

        is_start = np.zeros(len(states) + 1, bool)
        is_start[starts] = True
        first, known, best = is_start[position], in_state >= 0, top[spread]
        self.contexts = contexts = np.empty((len(CONTEXTS), len(draws)), bool)
        contexts[0], contexts[1], contexts[2] = True, first, ~first
        contexts[3] = position >= halfway
        contexts[4] = known & np.logical_or.reduce(best != best[in_state], 1)
        contexts[5] = known & (in_state == before) & ~first
        contexts &= hidden == 0
        contexts[6] = hidden

    @property
    def expected(self) -> np.ndarray:
        return self._chances[self._cells]

    def skip(self, rows: np.ndarray) -> None:
        self.contexts[:, rows] = False
        self.likelihood[rows] = 1.0

    @property
    def impossible(self) -> Draw | None:
        """The first draw of something that has no chance at all."""
        [rows] = (self.likelihood <= 0).nonzero()
        return next(islice(self.draws, rows[0], None)) if len(rows) else None

    def log_wealth(self) -> np.ndarray:
        if self.impossible:
            return np.full(BETS, np.inf)
        contexts = self.contexts.astype(float)
        stakes = np.log1p(self._chances[:, None] * _GROWTH).take(self._cells, axis=0)
        paid = contexts.dot(stakes.reshape(len(self.draws), -1)).reshape(BETS[0], -1, BETS[2])
        wealth = np.zeros(BETS)
        wealth[:, : paid.shape[1]] = contexts.dot(self.happened)[:, :, None] * LOG_FACTORS - paid
        return wealth


def reaches(log_wealth: np.ndarray, threshold: float) -> bool:
    """Whether the evidence does. It cannot unless some bet does, which is quicker to see."""
    return bool(np.count_nonzero(log_wealth >= threshold)) and log_evidence(log_wealth) >= threshold


def log_evidence(log_wealth: np.ndarray) -> float:
    """The logarithm of the mean wealth."""
    most = log_wealth.max()
    return float(most if np.isinf(most) else most + np.log(np.exp(log_wealth - most).mean()))


def _table(draws: Draws, width: int) -> np.ndarray:
    """The chances of each spread, filled up with zeros."""
    rows = [s if isinstance(s, bytes) else np.full(s, 1 / s).tobytes() for s in draws.spreads]
    data = bytearray().join([row.ljust(8 * width, b"\0") for row in rows])
    return np.frombuffer(data).reshape(-1, width)


def _previous(keys: np.ndarray) -> np.ndarray:
    """For each row, the latest one before it with the same key, or -1."""
    if not np.count_nonzero(keys):
        return np.arange(-1, len(keys) - 1)
    order = keys.argsort(kind="stable")
    ranked, previous = keys[order], np.empty(len(keys), int)
    previous[order[0]] = -1
    previous[order[1:]] = np.where(ranked[1:] == ranked[:-1], order[:-1], -1)
    return previous


def _previous_in_state(
    position: np.ndarray, hidden: np.ndarray, states: Sequence[Any]
) -> np.ndarray:
    """Only an action has a state, and only a numbered state is met again."""
    if set(map(type, states)) != {int}:
        return np.full(len(position), -1)
    state = np.fromiter(states, int, len(states)).take(position, mode="clip")
    return np.where(hidden, -1, _previous(2 * state + hidden))
