"""A test of drawn actions that is valid at any stopping time, though chances depend on the past.

Each bet says that in one context one event has odds that are off by one factor. Its wealth is the
likelihood ratio, a martingale of mean 1 if the draws follow their chances. So is the mean wealth
of all bets, which by Ville's inequality ever reaches `1 / level` with probability at most `level`.
Where hidden draws leave several histories possible, each bet counts its worst one, which is no
more than it won on the true one.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np

from .solution import Draw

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


class History:
    """The draws of one run as arrays: each event's chance, whether it happened, and the contexts.

    With `ties`, equal highest chances are a tie that the student may break in any way. Only
    events whose chance no tie-break can change are kept; the rest get chance 0 and never happen.
    """

    def __init__(
        self,
        draws: Sequence[Draw],
        states: Sequence[Any],
        starts: set[int],
        halfway: float,
        ties: bool,
    ) -> None:
        self.draws = draws
        positions, lists, choices, hidden_flags, uniform = zip(*draws, strict=True)
        widths = np.fromiter(map(len, lists), int)
        width, rows = int(widths.max()), np.arange(len(draws))
        if widths.min() < width:
            lists = tuple(chances + [0.0] * (width - len(chances)) for chances in lists)
        flat = np.fromiter(chain.from_iterable(lists), float).reshape(-1, width)
        self.chances = chances = np.asfortranarray(flat)  # quicker to reduce along rows
        choice, hidden = np.fromiter(choices, int), np.fromiter(hidden_flags, bool)
        top = chances == chances.max(axis=1, keepdims=True)
        tied = (top.sum(axis=1) > 1) & ~np.fromiter(uniform, bool) & ties
        settled = ~(top & tied[:, None])  # options whose own chance no tie-break can change

        before, in_state = _earlier_rows(draws, states)
        option = np.empty((len(draws), 3 + min(width, MAX_OPTIONS)), dtype=int, order="F")
        option[:, 0], option[:, 1], option[:, 2] = choice[before], choice[in_state], widths - 1
        option[:, 3:] = np.arange(option.shape[1] - 3)
        kept = settled[rows[:, None], option]
        kept[:, 0] &= before >= 0
        kept[:, 1] &= in_state >= 0
        top_chance, top_taken = (chances * top).sum(axis=1), top[rows, choice]
        self.expected = np.column_stack([top_chance, chances[rows[:, None], option] * kept])
        self.happened = np.column_stack([top_taken, (option == choice[:, None]) & kept])
        # Of the choice made, under the tie-break that favours it most.
        self.likelihood = np.where(settled[rows, choice], chances[rows, choice], top_chance)

        first = np.fromiter(map(starts.__contains__, positions), bool)
        late = np.fromiter(positions, int) >= halfway
        changed = (in_state >= 0) & (top != top[in_state]).any(axis=1)
        stayed = (in_state >= 0) & (in_state == before) & ~first
        seen = np.column_stack([np.ones_like(first), first, ~first, late, changed, stayed])
        self.contexts = np.column_stack([seen & ~hidden[:, None], hidden])

    def skip(self, rows: np.ndarray) -> None:
        self.contexts[rows] = False
        self.likelihood[rows] = 1.0

    @property
    def impossible(self) -> Draw | None:
        """The first draw of something that has no chance at all."""
        rows = np.flatnonzero(self.likelihood <= 0)
        return self.draws[rows[0]] if len(rows) else None

    def log_wealth(self) -> np.ndarray:
        if self.impossible:
            return np.full(BETS, np.inf)
        contexts = self.contexts.T.astype(float)
        # Chances take few distinct values, and a logarithm for each draw would be the dearest step.
        distinct, which = np.unique(self.expected, return_inverse=True)
        stakes = np.log1p(distinct[:, None] * np.expm1(LOG_FACTORS)).take(which.ravel(), axis=0)
        paid = (contexts @ stakes.reshape(len(self.draws), -1)).reshape(BETS[0], -1, BETS[2])
        wealth = np.zeros(BETS)
        wealth[:, : paid.shape[1]] = (contexts @ self.happened)[:, :, None] * LOG_FACTORS - paid
        return wealth


def log_evidence(log_wealth: np.ndarray) -> float:
    """The logarithm of the mean wealth."""
    most = log_wealth.max()
    return float(most if np.isinf(most) else most + np.log(np.exp(log_wealth - most).mean()))


def _earlier_rows(draws: Sequence[Draw], states: Sequence[Any]) -> tuple[np.ndarray, np.ndarray]:
    """For each draw, the latest one of its kind and the latest in its state, or -1."""
    latest = [-1, -1]
    latest_in: dict[int, int] = {}
    before, in_state = [], []
    for row, (position, _, _, hidden, _) in enumerate(draws):
        before.append(latest[hidden])
        latest[hidden] = row
        if hidden or type(state := states[position]) is not int:
            in_state.append(-1)
        else:
            in_state.append(latest_in.get(state, -1))
            latest_in[state] = row
    return np.fromiter(before, int), np.fromiter(in_state, int)
