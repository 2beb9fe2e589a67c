"""Testing by betting: a sequential test that holds though probabilities depend on the past.

A bet is one alternative to the reference's distribution, and its wealth is the likelihood ratio of
the draws under that alternative. For right code the wealth is a martingale of mean 1, and so is the
mean wealth of all bets. By Ville's inequality, that ever reaches `1 / level` with probability at
most `level`. The bets themselves are in `discrete/bets.py` and `continuous/bets.py`.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .runs import Run
from .solution import Solution

MAX_BATCHES = 8  # of fresh cases, which a test draws while it is undecided
# The logarithms of the factors by which the bets on an event say that its odds are off.
LOG_FACTORS = np.array([-2.5, -1.2, -0.6, -0.25, 0.25, 0.6, 1.2, 2.5])
NO_BETS = np.zeros(1)  # the log wealth of any set of bets, before the first draw
_RARITIES = ((1e12, "a trillion"), (1e9, "a billion"), (1e6, "a million"), (1e3, "a thousand"))


class Sample:
    """The draws of one run, and what the bets won on them. This base class has no draws."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.log_wealth = NO_BETS  # of each bet

    @property
    def has_draws(self) -> bool:
        """Return whether the solution gave a distribution for any draw of the run."""
        return False

    @property
    def log_likelihood(self) -> float:
        """Return the log likelihood of the draws, by which known mistakes are ranked."""
        return 0.0

    @property
    def log_repeat_probability(self) -> float:
        """Return the log of a bound on the probability that right code repeats these actions."""
        return 0.0

    @property
    def is_impossible(self) -> bool:
        """Return whether a draw had probability 0, so that every bet's wealth is infinite."""
        return bool(np.isposinf(self.log_wealth).all())

    def allow_for_rounding(self, solution: Solution) -> None:
        """Take back what the bets may have won through rounding. It costs a replay a nudge."""


def allow_for_rounding(samples: Sequence[Sample], solution: Solution) -> None:
    """Take back what the bets may have won through rounding, while that can change a verdict."""
    for sample in sorted(samples, key=lambda sample: not sample.is_impossible):
        sample.allow_for_rounding(solution)
        if sample.is_impossible:
            return  # the wealth stays infinite, whatever the other samples lose


def total_log_wealth(samples: Sequence[Sample]) -> np.ndarray:
    """Return each bet's log wealth after all the samples."""
    return sum((sample.log_wealth for sample in samples), NO_BETS)


def log_stakes(probabilities: ArrayLike, log_factors: np.ndarray = LOG_FACTORS) -> np.ndarray:
    """Return the log wealth that a bet on an event pays at a draw, by probability and factor.

    If the event happens, the bet wins its log factor. So its expected wealth stays the same.
    """
    return np.asarray(np.log1p(np.multiply.outer(probabilities, np.expm1(log_factors))))


def log_mean_wealth(log_wealth: np.ndarray) -> float:
    """Return the logarithm of the bets' mean wealth, which is the test statistic."""
    most = log_wealth.max()
    return float(most if np.isinf(most) else most + np.log(np.exp(log_wealth - most).mean()))


def reaches(log_wealth: np.ndarray, threshold: float) -> bool:
    """Return whether the bets' log mean wealth reaches the threshold."""
    # The mean cannot reach it unless one bet does, which is cheaper to test.
    if not np.count_nonzero(log_wealth >= threshold):
        return False
    return log_mean_wealth(log_wealth) >= threshold


def rarity(log_wealth: np.ndarray) -> str:
    """Return a sentence to append, on how rarely right code lets the bets win so much."""
    statistic = log_mean_wealth(log_wealth)
    odds = next((name for odds, name in _RARITIES if statistic >= math.log(odds)), None)
    return f" The chance of right code being so far off is under one in {odds}." if odds else ""


def chart_margin(expected: np.ndarray, count: ArrayLike, threshold: float) -> np.ndarray:
    """Return about how far a frequency may be off before its likelihood ratio rejects it."""
    return np.asarray(np.sqrt(2 * threshold * expected * (1 - expected) / np.asarray(count)))
