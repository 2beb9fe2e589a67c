"""A normal draw whose value is not known yet, and what a reference computes from it.

In `np.clip(mean + std * rng.standard_normal(n), low, high)`, the draw is made before the mean and
the scale are known. So it is an array that notes the arithmetic done on it, as a `Formula`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Formula:
    """`clip(mean + scale * z, low, high)`, for standard normal `z`."""

    mean: Any
    scale: Any
    low: Any = -np.inf
    high: Any = np.inf
    clips: int = 0  # how many times it was clipped

    def at(self, z: Any) -> Any:
        """Return the value for that draw."""
        return np.minimum(np.maximum(self.mean + self.scale * z, self.low), self.high)

    def plus(self, term: Any) -> Formula:
        """Return the formula after adding a term."""
        return replace(self, mean=self.mean + term, low=self.low + term, high=self.high + term)

    def times(self, factor: Any) -> Formula:
        """Return the formula after multiplying by a factor."""
        ends = self.low * factor, self.high * factor  # NaN where an open end meets a factor of 0
        low, high = np.fmax(np.minimum(*ends), -np.inf), np.fmin(np.maximum(*ends), np.inf)
        return Formula(self.mean * factor, self.scale * factor, low, high, self.clips)

    def clipped(self, low: Any, high: Any) -> Formula:
        """Return the formula after one more clip."""
        low, high = (np.minimum(np.maximum(end, low), high) for end in (self.low, self.high))
        return Formula(self.mean, self.scale, low, high, self.clips + 1)

    def mapped(self, change: Callable[[Any], Any]) -> Formula:
        """Return the formula with each of its arrays changed, as by a new shape."""
        mean, scale, low, high = map(change, (self.mean, self.scale, self.low, self.high))
        return Formula(mean, scale, low, high, self.clips)


# For each operation that keeps a formula: the new one, if the draw is the first operand or second.
_Rule = Callable[[Formula, Any], Formula]
_RULES: dict[Any, tuple[_Rule, _Rule | None]] = {
    np.add: (Formula.plus, Formula.plus),
    np.subtract: (lambda f, x: f.plus(-x), lambda f, x: f.times(-1.0).plus(x)),
    np.multiply: (Formula.times, Formula.times),
    np.true_divide: (lambda f, x: f.times(1 / x), None),
    np.maximum: (lambda f, x: f.clipped(x, np.inf), lambda f, x: f.clipped(x, np.inf)),
    np.minimum: (lambda f, x: f.clipped(-np.inf, x), lambda f, x: f.clipped(-np.inf, x)),
}
# Is told of each new formula with its present values, and returns what the reference is to get.
Observer = Callable[[Formula, np.ndarray], Any]


class Noisy(np.ndarray):
    """An array that depends on the draw. With no `formula`, it acts as any other array."""

    formula: Formula | None = None
    observer: Observer

    @classmethod
    def of(cls, values: np.ndarray, formula: Formula, observer: Observer) -> Noisy:
        """Return the values as an array that has this formula."""
        noisy = values.view(cls)
        noisy.formula, noisy.observer = formula, observer
        return noisy

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        targets = options.pop("out", ())
        if targets and method != "__call__":
            options["out"], targets = tuple(map(_plain, targets)), ()
        result = getattr(ufunc, method)(*map(_plain, inputs), **options)
        drawn = [n for n, given in enumerate(inputs) if isinstance(given, Noisy) and given.formula]
        if method == "__call__" and len(drawn) == 1 and ufunc in _RULES:
            noisy, other = inputs[drawn[0]], np.asarray(inputs[1 - drawn[0]], float)
            if rule := _RULES[ufunc][drawn[0]]:
                result = noisy.observer(rule(noisy.formula, other), np.asarray(result))
        return _stored(result, targets[0]) if targets else result

    def clip(self, min: Any = None, max: Any = None, out: Any = None, **options: Any) -> Any:
        """Clip as numpy does, and keep track of the formula."""
        result = np.clip(_plain(self), min, max, **options)
        if self.formula:
            low, high = -np.inf if min is None else min, np.inf if max is None else max
            formula = self.formula.clipped(np.asarray(low, float), np.asarray(high, float))
            result = self.observer(formula, np.asarray(result))
        return result if out is None else _stored(result, out)

    def astype(self, *arguments: Any, **options: Any) -> Any:
        """Cast as numpy does. A cast to another float keeps the formula."""
        result = _plain(self).astype(*arguments, **options)
        return self._same(result) if result.dtype.kind == "f" else result

    def copy(self, *arguments: Any, **options: Any) -> Any:
        """Copy as numpy does, with the formula."""
        return self._same(_plain(self).copy(*arguments, **options))

    def reshape(self, *arguments: Any, **options: Any) -> Any:
        """Reshape as numpy does, with the formula."""
        return self._same(_plain(self).reshape(*arguments, **options))

    def _same(self, values: np.ndarray) -> Any:
        """Return the same numbers in another type or shape, still with their formula."""
        if not self.formula:
            return values
        formula = self.formula.mapped(
            lambda x: np.broadcast_to(x, self.shape).reshape(values.shape)
        )
        return self.observer(formula, values)


def _plain(value: Any) -> Any:
    return value.view(np.ndarray) if isinstance(value, Noisy) else value


def _stored(result: Any, target: Any) -> Any:
    """Write the result of an operation in place, as in `action += noise`."""
    _plain(target)[...] = result
    if isinstance(target, Noisy):
        target.formula = getattr(result, "formula", None)
    return result if isinstance(result, Noisy) else target
