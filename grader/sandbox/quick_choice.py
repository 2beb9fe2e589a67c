"""numpy's `choice(n, p=...)`, with the same results from the same stream in a tenth of the time.

That one call is most of the time of a typical learning loop: numpy prepares for a million draws
and makes one. Any other use, and any invalid `p`, goes to numpy itself.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np

_FLOAT64 = np.dtype(float)
_MAX_OPTIONS = 64


class QuickGenerator(np.random.Generator):
    def choice(
        self,
        a: Any,
        size: Any = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        drawn = _draw(a, p, self.random) if size is None and replace and not axis else None
        return super().choice(a, size, replace, p, axis, shuffle) if drawn is None else drawn


def install() -> None:
    """Does the same for `np.random.choice`. It changes this process, so it is for a child only."""
    numpys, uniform = np.random.choice, np.random.random_sample

    def choice(a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        drawn = _draw(a, p, uniform) if size is None and replace else None
        return numpys(a, size, replace, p) if drawn is None else drawn

    np.random.choice = choice


def _draw(a: Any, p: Any, uniform: Callable[[], float]) -> Any:
    if type(p) is not np.ndarray or p.dtype != _FLOAT64 or p.ndim != 1 or len(p) > _MAX_OPTIONS:
        return None
    edges = _edges(p.tobytes())
    if edges and (type(a) is int or type(a) is np.int64) and a == len(edges):
        return bisect(edges, uniform())
    if edges and type(a) is np.ndarray and a.shape == p.shape:
        return a[bisect(edges, uniform())]
    return None


@lru_cache(maxsize=256)
def _edges(p: bytes) -> list[float] | None:
    """Where each option's share of the unit interval ends, if the chances are plainly valid."""
    chances = memoryview(p).cast("d").tolist()
    sums = list(accumulate(chances))
    if sums and abs(sums[-1] - 1) < 1e-9 and min(chances) >= 0:
        return [reached / sums[-1] for reached in sums]
    return None
