"""One run's discrete draws, as a sample for the `Actions` check."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import reduce

import numpy as np

from ..betting import NO_BETS, Sample
from ..draws import Draws
from ..runs import Run
from ..solution import Solution
from ..tape import NUDGES
from .bets import HIDDEN, History


class DiscreteSample(Sample):
    """A history for each candidate that could be the true one, by the candidate's index.

    Each bet counts its worst history, which is no more than it won on the true one. Where rounding
    may decide a near tie, give `tested`, which picks the tested draws out of a candidate's.
    """

    def __init__(
        self,
        run: Run,
        histories: dict[int, History],
        tested: Callable[[Run, Draws], Draws] | None = None,
    ) -> None:
        super().__init__(run)
        self.histories, self._tested = histories, tested
        self._allows_for_rounding = False
        self._place_bets()

    @property
    def has_draws(self) -> bool:
        """Return whether any candidate made a tested draw."""
        return bool(self.histories)

    @property
    def history(self) -> History:
        """Return the first history, which a report shows."""
        return next(iter(self.histories.values()))

    @property
    def log_likelihood(self) -> float:
        """Return that of the likeliest history. Ties are split evenly, so they earn no credit."""
        possible = [history for history in self.histories.values() if not history.impossible]
        return max((_log_product(history.probability) for history in possible), default=0.0)

    @property
    def log_repeat_probability(self) -> float:
        """Return it for the best tie-break. Hidden draws may differ, so they do not count."""
        seen = [each.best_probability[~each.contexts[HIDDEN]] for each in self.histories.values()]
        return max(map(_log_product, seen), default=0.0)

    def allow_for_rounding(self, solution: Solution) -> None:
        """Drop the draws whose greedy action changes when earlier rewards are nudged."""
        if self._allows_for_rounding or not (self._tested and self.histories):
            return
        for nudge in NUDGES:
            nudged = solution.candidates(self.run, nudge)
            is_aligned = len(nudged) == len(solution.candidates(self.run))
            for index, history in self.histories.items():
                others = self._tested(self.run, nudged[index].draws) if is_aligned else Draws()
                history.skip(_changed(history.draws, others))
        self._allows_for_rounding = True
        self._place_bets()

    def _place_bets(self) -> None:
        wealths = [history.log_wealth() for history in self.histories.values()]
        self.log_wealth = reduce(np.minimum, wealths or [NO_BETS])


def _changed(draws: Draws, others: Draws) -> np.ndarray:
    """Return which draws have another distribution among the others, or are missing there."""
    changed = np.ones(len(draws), dtype=bool)
    for row, (draw, other) in enumerate(zip(draws, others, strict=False)):
        changed[row] = (draw.probabilities, draw.tied) != (other.probabilities, other.tied)
    return changed


def _log_product(probabilities: np.ndarray) -> float:
    if np.count_nonzero(probabilities > 0) < len(probabilities):
        return -math.inf
    return float(np.add.reduce(np.log(probabilities)))
