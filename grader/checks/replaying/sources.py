"""The methods of numpy's and Python's generators, as questions to a `Chooser`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .chooser import ACTIVE, Chooser, UnreplayableError

ONE_AT_A_TIME = "a replay follows one draw at a time, so leave out the size"


class _Unit:
    """A draw from [0, 1), of which nothing is known but what comparisons have found."""

    def __init__(self) -> None:
        self.interval = [0.0, 1.0]
        self.is_spent = False  # whether a decision has summed over its values

    def is_below(self, threshold: float) -> bool:
        chooser = ACTIVE.get()
        assert chooser
        low, high = bounds = chooser.bounds(self)
        share = min(max((threshold - low) / (high - low), 0.0), 1.0)
        is_below = bool(chooser.pick((1 - share, share)))
        if 0 < share < 1:
            bounds[is_below] = threshold
        return is_below


class Uniform:
    """The value of `random()` in a replay: `offset + scale * unit`. Comparing it is the draw."""

    __array_ufunc__ = None  # so that numpy's numbers leave a comparison to this class

    def __init__(self, unit: _Unit, offset: float = 0.0, scale: float = 1.0) -> None:
        self._unit, self._offset, self._scale = unit, offset, scale

    def __lt__(self, other: Any) -> bool:
        if type(other) is not float and (isinstance(other, Uniform) or np.ndim(other)):
            self._refuse()
        if not self._scale:
            return bool(self._offset < other)
        return self._unit.is_below((float(other) - self._offset) / self._scale) == (self._scale > 0)

    def __gt__(self, other: Any) -> bool:
        return not self < other

    __le__, __ge__ = __lt__, __gt__

    def __add__(self, other: Any) -> Uniform:
        return Uniform(self._unit, self._offset + float(other), self._scale)

    def __mul__(self, other: Any) -> Uniform:
        return Uniform(self._unit, self._offset * float(other), self._scale * float(other))

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: Any) -> Uniform:
        return self + -other

    def __rsub__(self, other: Any) -> Uniform:
        return self * -1 + other

    def __floor__(self) -> int:
        low, high = sorted((self._offset, self._offset + self._scale))
        last = math.ceil(high) - 1
        return next((k for k in range(math.floor(low), last) if self < k + 1), last)

    def __int__(self) -> int:
        whole = self.__floor__()
        return whole + 1 if whole < 0 else whole

    def item(self) -> Uniform:
        """Return the draw itself, as a tensor's `item` gives its number."""
        return self

    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise UnreplayableError("a replay can only compare a uniform draw with one number")

    __float__ = __bool__ = __array__ = __round__ = __pow__ = __truediv__ = __eq__ = _refuse


class Source:
    """Draws as numpy's `Generator`, its `RandomState` and `np.random` do.

    `is_last` says that the draw is a decision's result, and `is_tie` that its options are tied.
    """

    def __init__(self, chooser: Chooser, is_last: bool, is_tie: bool) -> None:
        self._chooser, self._is_last, self._is_tie = chooser, is_last, is_tie

    def random(self, size: Any = None) -> Uniform:
        """Return a uniform draw from 0 to 1."""
        _require_one(size)
        return Uniform(_Unit())

    rand = random_sample = ranf = random

    def uniform(self, low: float = 0.0, high: float = 1.0, size: Any = None) -> Uniform:
        """Return a uniform draw from `low` to `high`."""
        _require_one(size)
        return Uniform(_Unit(), low, high - low)

    def binomial(self, n: int, p: float, size: Any = None) -> Any:
        """Return the successes of `n` draws."""
        _require_one(size)
        return sum(self._chooser.pick((1 - float(p), float(p))) for _ in range(n))

    def integers(
        self, low: int, high: Any = None, size: Any = None, dtype: Any = int, endpoint: bool = False
    ) -> Any:
        """Return a random integer of the range."""
        _require_one(size)
        start, stop = (0, low) if high is None else (low, high)
        return self._one_of(range(start, stop + endpoint))

    randint = integers

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        """Return a random item of `a`, or a random number below it."""
        options = range(a) if isinstance(a, int | np.integer) else a
        if size == 1:
            self._is_last = False
            return np.array([self._one_of(options, p)])
        _require_one(size)
        return self._one_of(options, p)

    def _one_of(self, options: Sequence[Any], p: Any = None) -> Any:
        if not len(options):
            raise ValueError("there is nothing to choose from")
        if p is not None:
            p = np.asarray(p, float).tolist()
            if len(p) != len(options):
                raise ValueError("the options and their probabilities differ in number")
        elif self._is_tie:
            return options[self._chooser.tie(len(options), None)]
        return self._chooser.sample(options, p, self._is_last)


class PythonSource(Source):
    """Draws as the module `random` does."""

    def randrange(self, *bounds: int) -> Any:
        """Return a random integer of the range."""
        return self._one_of(range(*bounds))

    def randint(self, a: int, b: int) -> Any:  # type: ignore[override]
        """Return a random integer from `a` to `b`, both included."""
        return self._one_of(range(a, b + 1))

    def choices(self, population: Sequence[Any], weights: Any = None, *, k: int = 1) -> list[Any]:
        """Return `k` random items, with replacement."""
        self._is_last = False
        p = None if weights is None else np.divide(weights, sum(weights))
        return [self._one_of(population, p) for _ in range(k)]

    def sample(self, population: Sequence[Any], k: int) -> list[Any]:
        """Return a list of one random item."""
        _require_one(None if k == 1 else k)
        return self.choices(population)


def space_sampler(source: Source, space: Any) -> Callable[[], Any]:
    """Return the `sample` of a Gymnasium space."""
    if type(space).__name__ not in ("Discrete", "Finite"):
        raise UnreplayableError("a replay can only sample a Discrete space")
    return lambda: source.integers(int(space.n))


def _require_one(size: Any) -> None:
    if size is not None:
        raise UnreplayableError(ONE_AT_A_TIME)
