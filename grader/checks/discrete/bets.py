"""A test of drawn actions that is valid at any stopping time, though chances depend on the past.

Each bet says that in one context one event has odds that are off by one factor. Its wealth is the
likelihood ratio, a martingale of mean 1 if the draws follow their chances. So is the mean wealth
of all bets, which by Ville's inequality ever reaches `1 / level` with probability at most `level`.
Where hidden draws leave several histories possible, each bet counts its worst one, which is no
more than it won on the true one.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import islice
from typing import Any

import numpy as np

from ...sandbox.plain_data import to_key
from ..betting import LOG_FACTORS, log_stakes
from ..draws import Draw, Draws

MAX_OPTIONS = 6  # the options that get a bet of their own
EVENTS = (
    "{likeliest}",
    "the same as at the draw before",
    "the same as last time in that state",
    "the last option",
    *(f"{{option}} {k}" for k in range(MAX_OPTIONS)),
)
FIRST_OPTION = len(EVENTS) - MAX_OPTIONS  # the index of the event "option 0"
CONTEXTS = (
    "",
    "at the first step of an episode",
    "after the first step of an episode",
    "in the second half of the run",
    "where the best action had just changed",
    "right after a step that stayed in the same state",
    "that the environment never sees",
)
SEEN, HIDDEN = 0, len(CONTEXTS) - 1  # the contexts of all actions, and of all hidden draws
BETS = (len(CONTEXTS), len(EVENTS), len(LOG_FACTORS))


class _Odds:
    """What can be bet on, with a row for each spread. After the columns of its options come that
    of the likeliest options together, and that of an event which never happens.

    An option whose chance a tie-break can change is not settled, and gets chance 0. Such options
    count as the likeliest, since together they have the same chance under every tie-break. A draw
    may say which they are. Where it does not, with `ties` they are those of equal highest chance.
    """

    def __init__(self, draws: Draws, ties: bool) -> None:
        rows = draws.chances()
        self.last = np.array([len(row) // 8 - 1 for row in rows])
        self.likeliest = max(map(len, rows)) // 8
        self.never, self.width = self.likeliest + 1, self.likeliest + 2
        data = b"".join([row.ljust(8 * self.width, b"\0") for row in rows])
        self.given = given = np.frombuffer(data).reshape(-1, self.width)
        self.top = top = given == np.maximum.reduce(given, 1, keepdims=True)
        self.settled = np.ones(top.shape, bool)
        if ties:
            self.settled = ~top | ((np.add.reduce(top, 1) == 1) | draws.uniform())[:, None]
        for row, tied in enumerate(draws.tied()):
            if tied is not None:
                self.settled[row] = True
            if tied:
                top[row] = False
                top[row, tied], self.settled[row, tied] = True, False
        self.chances = given * self.settled
        self.chances[:, self.likeliest] = np.add.reduce(given, 1, where=top)


class History:
    """The draws of one run as arrays: each event's chance, whether it happened, and contexts."""

    def __init__(
        self, draws: Draws, states: Sequence[Any], starts: list[int], halfway: float, ties: bool
    ) -> None:
        self.draws = draws
        position, spread, choice, hidden = draws.columns()
        before, in_state = _previous(hidden), _previous_in_state(position, hidden, states)
        odds = _Odds(draws, ties)

        # For each draw and each of EVENTS, its column of the odds.
        column = np.empty((len(draws), FIRST_OPTION + min(odds.likeliest, MAX_OPTIONS)), int)
        column[:] = [odds.likeliest, 0, 0, 0, *range(column.shape[1] - FIRST_OPTION)]
        earlier = np.concatenate([choice, [odds.never]])  # -1 stands for no earlier draw
        column[:, 1], column[:, 2] = earlier[before], earlier[in_state]
        column[:, 3] = odds.last[spread]
        self._chances, self._cells = odds.chances.ravel(), column + (spread * odds.width)[:, None]
        own = np.where(odds.settled[spread, choice], choice, odds.likeliest)
        self.happened = column == own[:, None]
        self.happened[:, 0] = odds.top[spread, choice]
        # Of the choice made: with ties split evenly, and under the tie-break that favours it most.
        self.probability = odds.given[spread, choice]
        self.best_probability = odds.chances[spread, own]

        is_start = np.zeros(len(states) + 1, bool)
        is_start[starts] = True
        first, known, best = is_start[position], in_state >= 0, odds.top[spread]
        changed = known & np.logical_or.reduce(best != best[in_state], 1)
        stayed = known & (in_state == before) & ~first
        seen, late = hidden == 0, position >= halfway
        self.contexts = np.array([seen, first, ~first, late, changed, stayed, seen]) & seen
        self.contexts[HIDDEN] = hidden

    @property
    def expected(self) -> np.ndarray:
        return self._chances[self._cells]

    def skip(self, rows: np.ndarray) -> None:
        self.contexts[:, rows] = False
        self.best_probability[rows] = 1.0

    @property
    def impossible(self) -> Draw | None:
        """The first draw of something that has no chance at all."""
        [rows] = (self.best_probability <= 0).nonzero()
        return next(islice(self.draws, rows[0], None)) if len(rows) else None

    def log_wealth(self) -> np.ndarray:
        if self.impossible:
            return np.full(BETS, np.inf)
        contexts = self.contexts.astype(float)
        stakes = log_stakes(self._chances).take(self._cells, axis=0)
        paid = contexts.dot(stakes.reshape(len(self.draws), -1)).reshape(BETS[0], -1, BETS[2])
        wealth = np.zeros(BETS)
        wealth[:, : paid.shape[1]] = contexts.dot(self.happened)[:, :, None] * LOG_FACTORS - paid
        return wealth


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
    """Only an action has a state, and one that is an array of floats is never met again."""
    if not all(issubclass(kind, int | np.integer) for kind in set(map(type, states))):
        first = states[0]
        if first is None or (isinstance(first, np.ndarray) and first.dtype.kind == "f"):
            return np.full(len(position), -1)
        numbers: dict[Hashable, int] = {}
        states = [numbers.setdefault(to_key(state), len(numbers)) for state in states]
    state = np.fromiter(states, int, len(states)).take(position, mode="clip")
    return np.where(hidden, -1, _previous(2 * state + hidden))
