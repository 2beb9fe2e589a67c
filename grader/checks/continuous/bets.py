"""The bets on normal actions, which allow for rounding. `betting.py` explains the test.

Given the past, right code's `z = (action - mean) / scale` is standard normal. Each bet is the
likelihood ratio of one departure from that, so its wealth is a martingale of mean 1, as in
betting.py. Rounding leaves `z` known only within `error`, and a bet counts the worst value in
that range, which is no more than it won on the true one.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..betting import log_stakes
from .standardised import MAX_ENTRIES, Standardised

SHIFTS = np.array([-1.2, -0.4, -0.15, -0.06, 0.06, 0.15, 0.4, 1.2])  # of the mean, in scales
RATIOS = np.array([0.2, 0.5, 0.7, 0.85, 0.93, 1.08, 1.18, 1.4, 2.0, 4.0])  # of the scale
# Ranges of |z|. They tell a normal draw from one that is mostly left out, Laplace or uniform.
BANDS = ((0.0, 0.02), (0.0, 0.4), (0.9, 1.7), (1.8, math.inf), (3.0, math.inf))
LOG_FACTORS = np.array([-2.5, -0.6, -0.25, 0.25, 0.6, 1.5, 3.0])  # of the odds of a band
STAKE_ON_A_BOUND = 1e-3  # the share of its wealth that this bet loses at each other action
MAX_FEATURE = 2.0  # so that one wild value cannot stake everything

CONTEXTS = (
    "",
    "at the first step of an episode",
    "after the first step of an episode",
    "in the first half of the run",
    "in the second half of the run",
    "in the last fifth of the run",
    "where the scale is below 1",
    "where the scale is above 1",
    "where the mean is over a scale from 0",
    "where the mean is within a scale of 0",
    *(f"in entry {k} of the action" for k in range(MAX_ENTRIES)),
)
FEATURES = (
    "the mean",
    "how far the mean lies beyond the action space",
    "the noise of the step before",
    "the noise of the action's previous entry",
    "the noise of the same step in the episode before",
    *(f"entry {k} of the observation" for k in range(MAX_ENTRIES)),
)


@dataclass(frozen=True)
class Bet:
    """What a bet is on. `index` is that of its context, its feature or its band."""

    kind: Literal["mean", "scale", "dependence", "shape", "bound"]
    index: int = 0


BETS = (
    *(Bet("mean", k) for k in range(len(CONTEXTS)) for _ in SHIFTS),
    *(Bet("scale", k) for k in range(len(CONTEXTS)) for _ in RATIOS),
    *(Bet("dependence", k) for k in range(len(FEATURES)) for _ in SHIFTS),
    *(Bet("shape", k) for k in range(len(BANDS)) for _ in LOG_FACTORS),
    Bet("bound"),
)


def contexts(draws: Standardised) -> np.ndarray:
    """Return which draws are in each of CONTEXTS. Each is known before the draw is made."""
    first, progress = draws.is_first[:, None], draws.progress[:, None]
    far = np.abs(draws.mean) > draws.scale
    entries = np.arange(draws.z.shape[1])
    masks = (
        *(True, first, ~first, progress < 0.5, progress >= 0.5, progress >= 0.8),
        *(draws.scale < 1, draws.scale > 1, far, ~far),
        *(entries == k for k in range(MAX_ENTRIES)),
    )
    return np.array([(draws.tested & mask).ravel() for mask in masks])


def features(draws: Standardised) -> np.ndarray:
    """Return each of FEATURES at each draw, or 0. Each is known before the draw is made."""
    z = draws.z
    values = np.zeros((len(FEATURES), *z.shape))
    space, scale = draws.run.tape.spaces[1], np.where(draws.tested, draws.scale, 1.0)
    values[0] = draws.mean / scale
    values[1] = (draws.mean - draws.mean.clip(space.low.ravel(), space.high.ravel())) / scale
    values[2, 1:] = z[:-1]
    values[3, :, 1:] = z[:, :-1]
    values[4] = np.where(draws.in_last_episode[:, None] >= 0, z[draws.in_last_episode], 0.0)
    values[5:] = draws.observations.T[:, :, None]
    values = np.where(draws.tested, np.nan_to_num(values).clip(-MAX_FEATURE, MAX_FEATURE), 0.0)
    return values.reshape(len(FEATURES), -1)


def band_probability(band: tuple[float, float]) -> float:
    """Return the probability that the size of a standard normal draw is in the band."""
    return math.erfc(band[0] / math.sqrt(2)) - math.erfc(band[1] / math.sqrt(2))


def log_wealth(draws: Standardised) -> np.ndarray:
    """Return the log wealth of each of BETS. An impossible action makes all of them infinite."""
    if draws.impossible.any():
        return np.full(len(BETS), np.inf)
    z, error, masks = draws.z.ravel(), draws.error.ravel(), contexts(draws).astype(float)
    least, most = np.maximum(np.abs(z) - error, 0), np.abs(z) + error
    tested = draws.tested.ravel()
    parts = (
        _on_shifts(masks, z, error),
        _on_scales(masks, least, most),
        _on_shifts(features(draws), z, error),
        _on_bands(least[tested], most[tested]),
        _on_a_bound(draws),
    )
    return np.concatenate([np.ravel(part) for part in parts])


def _on_shifts(weights: np.ndarray, z: np.ndarray, error: np.ndarray) -> np.ndarray:
    """Bet that z has mean `shift * weight`, for each row of weights and each of SHIFTS."""
    won = np.outer(weights @ z, SHIFTS) - np.outer(np.abs(weights) @ error, np.abs(SHIFTS))
    return won - np.outer((weights**2).sum(1), SHIFTS**2 / 2)


def _on_scales(masks: np.ndarray, least: np.ndarray, most: np.ndarray) -> np.ndarray:
    squares = np.where(RATIOS > 1, (masks @ least**2)[:, None], (masks @ most**2)[:, None])
    return squares * (1 - RATIOS**-2) / 2 - np.outer(masks.sum(1), np.log(RATIOS))


def _on_bands(least: np.ndarray, most: np.ndarray) -> np.ndarray:
    rows = []
    for low, high in BANDS:
        surely = np.count_nonzero((least >= low) & (most <= high))
        perhaps = np.count_nonzero((most >= low) & (least <= high))
        stake = log_stakes(band_probability((low, high)), LOG_FACTORS)
        rows.append(np.where(LOG_FACTORS > 0, surely, perhaps) * LOG_FACTORS - len(least) * stake)
    return np.array(rows)


def _on_a_bound(draws: Standardised) -> float:
    """Bet on actions that equal a bound of the space, where the rule does not clip them."""
    paid = draws.on_space_bound[draws.tested] / draws.point_probability[draws.tested]
    return float(np.log1p(STAKE_ON_A_BOUND * (paid - 1)).sum())
