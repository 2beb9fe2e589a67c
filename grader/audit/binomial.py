"""Exact tail probabilities, so that the audit's own verdicts have a known error."""

from __future__ import annotations

import math


def at_least(count: int, trials: int, chance: float) -> float:
    """Return the probability of `count` or more events in independent trials."""
    return math.fsum(
        math.exp(_log_ways(trials, k) + k * math.log(chance) + (trials - k) * math.log1p(-chance))
        for k in range(count, trials + 1)
    )


def too_many(trials: int, chance: float, significance: float) -> int:
    """Return the smallest count that refutes "each trial has at most this probability"."""
    return next(k for k in range(trials + 2) if at_least(k, trials, chance) <= significance)


def beyond_rank(count: int, trials: int, rank: int, earlier: int) -> float:
    """Return the probability that `count` or more fresh values exceed a rank of earlier ones.

    That is their `rank`-th largest. It follows from counting orders, so it holds for any
    distribution that both samples share.
    """
    return math.fsum(
        math.exp(
            _log_ways(k + rank - 1, k)
            + _log_ways(trials - k + earlier - rank, trials - k)
            - _log_ways(trials + earlier, trials)
        )
        for k in range(count, trials + 1)
    )


def _log_ways(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
