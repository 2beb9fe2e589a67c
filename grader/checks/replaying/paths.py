"""Runs a decision down every path of its draws, and sums their probabilities by the result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ..draws import SAME_PROBABILITY, Spread, with_ties
from .chooser import ACTIVE, Chooser, Decision, UnreplayableError

MAX_PATHS = 2000


class LastDraw(NamedTuple):
    """A draw that is itself the decision's result, so that one path serves all its options."""

    options: Sequence[Any]
    p: Sequence[float] | None


@dataclass
class Distribution:
    """The results of a decision. A label is a result as a plain, hashable value."""

    probabilities: dict[Any, float] = field(default_factory=dict)  # by label, for the code as it is
    values: dict[Any, Any] = field(default_factory=dict)  # by label, as the code returns them
    tied: set[Any] = field(default_factory=set)  # the labels that another tie-break would affect
    is_random: bool = False  # whether it drew, other than to break a tie
    seeks_best: bool = False  # whether it took a maximum in a way that shows ties
    is_given: bool = False  # whether it was handed probabilities, in which a tie may be hidden

    def add(self, value: Any, probability: float) -> Any:
        """Add to the probability of a result, and return its label."""
        label = value if type(value) is int else label_of(value)
        if label in self.values:
            self.probabilities[label] += probability
        else:
            self.probabilities[label], self.values[label] = probability, value
        return label

    @property
    def is_blind(self) -> bool:
        """Return whether it favours a result in a way that could not show a tie."""
        if self.seeks_best or self.is_given or not self.is_random:
            return False
        return (
            max(self.probabilities.values()) - min(self.probabilities.values()) > SAME_PROBABILITY
        )

    def value_of(self, label: Any) -> Any:
        """Return the result with that label, even one that the code would never give."""
        if label in self.values:
            return self.values[label]
        other, value = next(iter(self.values.items()))
        return value + (label - other) if type(label) is type(other) is int else label

    def spread(self, numbers: Mapping[Any, int], count: int) -> Spread:
        """Return the probabilities of `count` options, given the number of each label."""
        row = [0.0] * count
        for label, probability in self.probabilities.items():
            if label in numbers:
                row[numbers[label]] += probability
        if self.is_given and not (self.seeks_best or self.tied):
            return np.array(row).tobytes()
        return with_ties(row, {numbers[label] for label in self.tied})


def label_of(value: Any) -> Any:
    """Return a value as one that can be a key: `np.int64(1)` and `tensor([[1]])` are 1."""
    if isinstance(value, np.generic):
        return value.item()
    if hasattr(value, "reshape"):
        value = value.reshape(-1).tolist()
        return value[0] if len(value) == 1 else tuple(value)
    if isinstance(value, list | tuple):
        return tuple(map(label_of, value))
    return value if value.__hash__ else float(id(value))  # a float is never taken for an action


def distribution_of(decision: Decision, ties: bool) -> Distribution:
    """Return every result of the decision. With `ties`, those of every tie-break too."""
    walk = _Walk(ties)
    token = ACTIVE.set(walk)
    try:
        return walk.run(decision)
    finally:
        ACTIVE.reset(token)


def next_path(path: list[int], widths: Sequence[int]) -> list[int]:
    """Return the next path of a depth-first search, or an empty one after the last.

    `widths` are the numbers of options at the draws of the last pass, which took 0 beyond `path`.
    """
    path = path + [0] * (len(widths) - len(path))
    while path and path[-1] + 1 == widths[len(path) - 1]:
        path.pop()
    if path:
        path[-1] += 1
    return path


class _TiedPath(NamedTuple):
    """A path that goes through a tie."""

    path: tuple[int, ...]
    tie_depths: list[int]
    results: dict[Any, float]


def _ranges(paths: Sequence[_TiedPath], depth: int) -> dict[Any, tuple[float, float]]:
    """Return each label's lowest and highest probability over all tie-breaks.

    The paths are the same up to `depth`. A draw adds up its branches, and a tie picks one of them.
    """
    if len(paths[0].path) == depth:
        return {label: (p, p) for label, p in paths[0].results.items()}
    groups = groupby(paths, key=lambda each: each.path[depth])
    branches = [_ranges(list(group), depth + 1) for _, group in groups]
    is_tie = depth in paths[0].tie_depths
    ranges = {}
    for label in set().union(*branches):
        lows, highs = zip(*(branch.get(label, (0.0, 0.0)) for branch in branches), strict=True)
        ranges[label] = (min(lows), max(highs)) if is_tie else (sum(lows), sum(highs))
    return ranges


class _Walk(Chooser):
    """Runs a decision down each path, depth first. Beyond a path's end, a run takes option 0."""

    def __init__(self, ties: bool) -> None:
        self._ties = ties
        self._found = Distribution()
        self._path: list[int] = []
        self._narrowed: list[Any] = []

    def run(self, decision: Decision) -> Distribution:
        found = self._found
        paths: list[_TiedPath] = []
        for _ in range(MAX_PATHS):
            results = self._follow(decision)
            if self._tie_depths:
                paths.append(_TiedPath(tuple(self._taken()), self._tie_depths, results))
            self._path = next_path(self._path, self._widths)
            if not self._path:
                break
        else:
            raise UnreplayableError(
                f"this choice can go over {MAX_PATHS:,} ways, as when a loop draws until it is "
                "content. Draw once, from the options that are allowed"
            )
        if paths:
            ranges = _ranges(paths, 0).items()
            found.tied = {label for label, (low, high) in ranges if high - low > SAME_PROBABILITY}
        for uniform in self._narrowed:
            uniform.is_spent = True
        return found

    def _follow(self, decision: Decision) -> dict[Any, float]:
        """Run the present path. Return each label's probability, given the path's tie-breaks."""
        self._widths: list[int] = []
        self._intervals: dict[Any, list[float]] = {}
        self._tie_depths: list[int] = []
        self._as_written = 1.0  # the probability that the code would break its ties in this way
        self._probability, self._is_possible = 1.0, True
        self._depth, self._has_deviated = 0, False
        try:
            value = decision()
        except Exception:
            if self._is_possible:
                raise
            return {}  # a path of probability 0 is followed only to learn what its results are
        add, probability = self._found.add, self._probability
        if type(value) is not LastDraw:
            return {add(value, probability * self._as_written): probability}
        results: dict[Any, float] = {}
        p = value.p or [1 / len(value.options)] * len(value.options)
        for option, share in zip(value.options, p, strict=True):
            label = add(option, probability * share * self._as_written)
            results[label] = results.get(label, 0.0) + probability * share
        return results

    def _taken(self) -> list[int]:
        return self._path + [0] * (len(self._widths) - len(self._path))

    def _branch(self, width: int) -> int:
        depth = len(self._widths)
        self._widths.append(width)
        return self._path[depth] if depth < len(self._path) else 0

    def pick(self, probabilities: Sequence[float] | int) -> int:
        self._found.is_random = True
        if isinstance(probabilities, int):
            self._probability /= probabilities
            return self._branch(probabilities)
        index = self._branch(len(probabilities))
        self._probability *= probabilities[index]
        if not probabilities[index]:
            self._is_possible = False
        return index

    def sample(self, options: Sequence[Any], p: Sequence[float] | None, is_last: bool) -> Any:
        if p is not None:
            self._found.is_given = True
        if self._depth or not is_last:
            return super().sample(options, p, is_last)
        self._found.is_random = True
        return LastDraw(options, p)

    def tie(self, count: int, written: int | None) -> int:
        self._found.seeks_best = True
        if count == 1:
            return 0
        if not (self._ties and self._is_possible):
            return self.pick(count) if written is None else written
        self._tie_depths.append(len(self._widths))
        index = self._branch(count)
        self._as_written *= 1 / count if written is None else index == written
        return index

    def beats(self, written: bool) -> bool:
        """Return whether an equal value replaces the best so far.

        A path departs from the code at most once, after which nothing wins. That lets each tied
        value win on some path.
        """
        if self._has_deviated:
            return False
        beats = bool(self.tie(2, int(written)))
        self._has_deviated = beats != written
        return beats

    def decide(self, decision: Decision) -> Any:
        self._depth += 1
        value = decision()
        self._depth -= 1
        self._has_deviated = False
        return value

    def bounds(self, uniform: Any) -> list[float]:
        if uniform not in self._intervals:
            self._intervals[uniform] = list(super().bounds(uniform))
            self._narrowed.append(uniform)
        return self._intervals[uniform]
