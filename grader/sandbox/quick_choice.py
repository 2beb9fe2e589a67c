"""numpy's `choice(n, p=...)`, with the same results from the same stream in a fifth of the time.

That one call is most of the time of a typical learning loop: numpy prepares for a million draws
and makes one. Any other use, and any invalid `p`, goes to numpy itself.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

_FLOAT64 = np.dtype(float)
_MAX_OPTIONS = 64


class QuickGenerator(np.random.Generator):
    def choice(self, a: Any, *args: Any, **keywords: Any) -> Any:
        if not args and len(keywords) == 1:
            drawn = _draw(a, keywords.get("p"), self.random)
            if drawn is not None:
                return drawn
        return super().choice(a, *args, **keywords)


def install() -> None:
    """Does the same for `np.random.choice`. It changes this process, so it is for a child only."""
    numpys, uniform = np.random.choice, np.random.random_sample

    def choice(a: Any, *args: Any, **keywords: Any) -> Any:
        if not args and len(keywords) == 1:
            drawn = _draw(a, keywords.get("p"), uniform)
            if drawn is not None:
                return drawn
        return numpys(a, *args, **keywords)

    np.random.choice = choice


def _draw(a: Any, p: Any, uniform: Callable[[], float]) -> Any:
    if type(p) is not np.ndarray or p.dtype != _FLOAT64 or p.ndim != 1:
        return None
    counted = type(a) is int or type(a) is np.int64
    if not (a == len(p) if counted else type(a) is np.ndarray and a.shape == p.shape):
        return None
    chances = p.tolist()
    total = sum(chances)
    if not (len(chances) <= _MAX_OPTIONS and abs(total - 1) < 1e-9 and min(chances) >= 0):
        return None
    point, reached = uniform() * total, 0.0
    for index, chance in enumerate(chances):
        reached += chance
        if point < reached:
            return index if counted else a[index]
    return None
