"""numpy's `choice` of one option, with the same results from the same stream in far less time.

That one call is most of the time of a typical learning loop: numpy prepares for a million draws
and makes one. Any other use, and any invalid argument, goes to numpy itself.
"""

from __future__ import annotations

import random
from bisect import bisect
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np

_ARRAY, _INT64, _FLOAT64 = np.ndarray, np.int64, np.dtype(float)
_MAX_OPTIONS = 64  # past this, numpy is as quick
_SUM_TOLERANCE = 1e-9  # tighter than numpy's, so that numpy decides every doubtful case
_FLOATS = frozenset({float, np.float64})


class QuickGenerator(np.random.Generator):
    """A numpy generator with the quick `choice`."""

    def __init__(self, bit_generator: np.random.BitGenerator) -> None:
        super().__init__(bit_generator)
        vars(self)["choice"] = _quicken(super().choice, self.random, self.integers)


def install() -> None:
    """Speed up `np.random.choice` and `random.choices` too. It changes this process for good."""
    legacy, pythons = np.random, random.choices
    vars(legacy)["choice"] = _quicken(legacy.choice, legacy.random_sample, legacy.randint)

    def choices(population: Any, weights: Any = None, **named: Any) -> Any:
        if type(weights) is np.ndarray and weights.dtype == _FLOAT64 and weights.ndim == 1:
            weights = weights.tolist()  # Python sums its own floats five times as fast
        return pythons(population, weights, **named)

    vars(random)["choices"] = choices


def _quicken(
    numpys: Callable[..., Any], uniform: Callable[[], float], below: Callable[..., Any]
) -> Callable[..., Any]:
    """Return a `choice` that draws by `uniform` and `below`, or else calls `numpys`."""

    def choice(
        a: Any,
        size: Any = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        if axis or not shuffle:
            return numpys(a, size, replace, p, axis, shuffle)
        if size is None and replace:
            if type(a) is int or type(a) is _INT64:
                options, count = None, a
            else:
                options = np.asarray(a)
                count = len(options) if options.ndim == 1 else 0
            if type(p) is list and _FLOATS.issuperset(map(type, p)):
                p = np.array(p)
            if type(p) is _ARRAY and p.ndim == 1 and p.dtype == _FLOAT64 and count <= _MAX_OPTIONS:
                if count == len(p) and (edges := _edges(p.tobytes())):
                    drawn = bisect(edges, uniform())
                    return drawn if options is None else options[drawn]
            elif p is None and count > 0:
                return int(below(count)) if options is None else options[below(count)]
        return numpys(a, size, replace, p)

    return choice


@lru_cache(maxsize=256)
def _edges(p: bytes) -> list[float] | None:
    """Return the cumulative probabilities, or None unless those in `p` are plainly valid."""
    probabilities = memoryview(p).cast("d").tolist()
    sums = list(accumulate(probabilities))
    if sums and abs(sums[-1] - 1) < _SUM_TOLERANCE and min(probabilities) >= 0:
        return [reached / sums[-1] for reached in sums]
    return None
