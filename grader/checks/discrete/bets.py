"""The bets on discrete draws. `betting.py` explains the test.

Each bet says that in one of `CONTEXTS`, one of `EVENTS` has odds that are off by one factor.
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
BETS = (len(CONTEXTS), len(EVENTS), len(LOG_FACTORS))  # the shape of a log wealth
_FLOAT_BYTES = 8


class _Odds:
    """The probability of everything that can be bet on, with a row for each spread.

    The columns are the options, then the likeliest options together, and last an event that never
    happens.

    An option whose probability a tie-break can change is not settled, and gets probability 0. Such
    options count as the likeliest, since their total is the same under every tie-break. A draw may
    say which they are. Where it does not, with `ties` they are the equal highest.
    """

    def __init__(self, draws: Draws, ties: bool) -> None:
        rows = draws.probabilities()
        self.last = np.array([len(row) // _FLOAT_BYTES - 1 for row in rows])
        self.likeliest = max(map(len, rows)) // _FLOAT_BYTES
        self.never, self.width = self.likeliest + 1, self.likeliest + 2
        data = b"".join([row.ljust(_FLOAT_BYTES * self.width, b"\0") for row in rows])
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
        self.probabilities = given * self.settled
        self.probabilities[:, self.likeliest] = np.add.reduce(given, 1, where=top)


class History:
    """The draws of one run as arrays: each event's probability, whether it happened, and where.

    `states` has the state at each step, `starts` the first step of each episode, and `halfway` the
    first step of the run's second half. With `ties`, any tie-break is right.
    """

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
        self._probabilities, self._cells = (
            odds.probabilities.ravel(),
            column + (spread * odds.width)[:, None],
        )
        own = np.where(odds.settled[spread, choice], choice, odds.likeliest)
        self.happened = column == own[:, None]
        self.happened[:, 0] = odds.top[spread, choice]
        # Of the choice made: with ties split evenly, and under the tie-break that favours it most.
        self.probability = odds.given[spread, choice]
        self.best_probability = odds.probabilities[spread, own]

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
        """Return the probability of each event at each draw."""
        return self._probabilities[self._cells]

    def skip(self, rows: np.ndarray) -> None:
        """Leave these draws out of every bet."""
        self.contexts[:, rows] = False
        self.best_probability[rows] = 1.0

    @property
    def impossible(self) -> Draw | None:
        """Return the first draw whose outcome has probability 0, if there is one."""
        [rows] = (self.best_probability <= 0).nonzero()
        return next(islice(self.draws, rows[0], None)) if len(rows) else None

    def log_wealth(self) -> np.ndarray:
        """Return each bet's log wealth. An impossible draw makes all of them infinite."""
        if self.impossible:
            return np.full(BETS, np.inf)
        contexts = self.contexts.astype(float)
        stakes = log_stakes(self._probabilities).take(self._cells, axis=0)
        paid = contexts.dot(stakes.reshape(len(self.draws), -1)).reshape(BETS[0], -1, BETS[2])
        wealth = np.zeros(BETS)
        wealth[:, : paid.shape[1]] = contexts.dot(self.happened)[:, :, None] * LOG_FACTORS - paid
        return wealth


def _previous(keys: np.ndarray) -> np.ndarray:
    """Return for each row the latest one before it with the same key, or -1."""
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
    """Return for each draw the latest one before it in the same state, or -1.

    Only an action has a state, and one that is an array of floats is never met again.
    """
    if not all(issubclass(kind, int | np.integer) for kind in set(map(type, states))):
        first = states[0]
        if first is None or (isinstance(first, np.ndarray) and first.dtype.kind == "f"):
            return np.full(len(position), -1)
        numbers: dict[Hashable, int] = {}
        states = [numbers.setdefault(to_key(state), len(numbers)) for state in states]
    state = np.fromiter(states, int, len(states)).take(position, mode="clip")
    return np.where(hidden, -1, _previous(2 * state + hidden))
