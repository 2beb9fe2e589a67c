"""Estimates float32's error in a result from the rounding noise that float64 leaves in it.

An estimate that was once huge keeps a rounding error of that size, even after an update has brought
it back. No change of the rewards shows that in the result's size or slope. But over tiny nudges the
exact result moves along a straight line, so what departs from the line is rounding.
"""

from __future__ import annotations

import numpy as np

# Fractions of a nudge, so small that no curvature shows. Square roots are in no simple ratio, so
# each result is rounded in its own way.
PROBES = tuple(1e-6 * prime**0.5 for prime in (2, 3, 7, 13, 19, 31))
FLOAT32_OVER_FLOAT64 = 2.0**29  # the ratio of their rounding errors
MARGIN = 32  # since so few probes may happen to show less noise than there is
# A departure of more than this share of the whole move is a jump, as where the reference itself
# rounds, and says nothing of float64.
MAX_NOISE_SHARE = 0.01


def float32_error(results: np.ndarray) -> np.ndarray:
    """Return how far float32 may move each entry, given the result under each of the `PROBES`."""
    with np.errstate(all="ignore"):  # a mistake may have diverged
        moves = (results - results[0]).reshape(len(PROBES), -1)
        moves -= moves.mean(axis=0)
        sizes = np.subtract(PROBES, np.mean(PROBES))
        line = np.outer(sizes, sizes @ moves / (sizes @ sizes))
        noise = np.abs(moves - line).max(axis=0)
        noise = np.where(noise <= MAX_NOISE_SHARE * np.ptp(line, axis=0), noise, 0.0)
    return np.reshape(noise * FLOAT32_OVER_FLOAT64 * MARGIN, results.shape[1:])
