"""Drivers of a replay buffer. Their results are the same for every right way to store and draw."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from .events import PARTS

# The probability that one figure of a right buffer comes out otherwise. A grading has under a
# hundred figures, so together they are far below the bound of 1e-6 on failing right code.
ERROR_PROBABILITY = 1e-12
UNIQUE_PARTS = [0, 2, 3]  # no two transitions have the same state, reward or next state
STATE_SIZE = 3
DTYPES = ("no tensor", "float32", "int64", "float64", "bool", "int32", "another type")
BATCHES, BATCH_SIZE, AGE_GROUPS = 150, 16, 4


def transition(number: int) -> tuple[np.ndarray, int, float, np.ndarray, bool]:
    """Return the transition of that number. Its first entry, rounded down, is the number."""
    state = np.array([number + 0.3, -0.7 - number / 3, 0.1], np.float32)
    return state, (number + 1) % 4, (number - 2.2) * 0.9, -state - 2, number % 3 == 1


def fill(
    ReplayBuffer: Any, capacity: int, n_adds: int, overwrites: bool, stream: int
) -> tuple[Any, ...]:
    """Add transitions, and sample after each. At the end, sample until all must have come up.

    Return the lengths, the last batch's types, whether all shapes were right, and at the end which
    parts differed from those added, and which transitions came up.
    """
    buffer = ReplayBuffer(capacity, np.random.default_rng(stream))
    lengths, reader = [len(buffer)], _Reader(n_adds)
    for number in range(n_adds):
        state, action, reward, next_state, terminated = transition(number)
        buffer.add(state, action, reward, next_state, terminated)
        if overwrites:
            state[:] = next_state[:] = 0
        lengths.append(len(buffer))
        size = max(min(lengths[-1], number + 1, capacity), 1)
        reader.read(buffer.sample(1 + number % size), 1 + number % size)
    reader.altered[:] = 0  # so few draws show a fault only by chance
    # A batch of `size` misses a given transition with probability at most 1 / e.
    seen = [
        reader.read(buffer.sample(size), size)
        for _ in range(math.ceil(-math.log(ERROR_PROBABILITY)))
    ]
    held = np.isin(np.arange(n_adds), np.concatenate(seen))
    return [*lengths, len(buffer)], reader.dtypes, reader.shapes, reader.altered, held


def draw(ReplayBuffer: Any, capacity: int, n_adds: int, stream: int) -> tuple[Any, ...]:
    """Draw many batches from one buffer.

    Return which transitions came up, whether each age group came up too seldom (-1) or too often
    (1), whether most batches were of neighbours, and whether another `rng` gave the same batches.
    """
    drawn = _batches(ReplayBuffer, capacity, n_adds, stream, BATCHES)
    again = _batches(ReplayBuffer, capacity, n_adds, stream + 1, 2)
    held = min(capacity, n_adds)
    ages = (n_adds - 1 - drawn) % held
    shares = np.bincount(ages.ravel() * AGE_GROUPS // held, minlength=AGE_GROUPS) / ages.size
    # Hoeffding's inequality, which holds for a batch without replacement too.
    margin = math.sqrt(math.log(2 / ERROR_PROBABILITY) / (2 * ages.size))
    excess = shares - 1 / AGE_GROUPS
    ordered = np.sort(ages)
    widest_gap = np.diff(ordered, append=ordered[:, :1] + held).max(axis=1)
    # Of a buffer three times its size, a right batch fits in a third with probability below 1e-5.
    neighbours = np.mean(held - widest_gap < BATCH_SIZE) > 1 / 2
    came_up = np.isin(np.arange(n_adds), drawn)
    repeats = np.array_equal(drawn[:2], again)
    return came_up, np.sign(excess) * (np.abs(excess) > margin), neighbours, repeats


def _batches(ReplayBuffer: Any, capacity: int, n_adds: int, stream: int, count: int) -> np.ndarray:
    """Return the numbers of the transitions in each of so many batches."""
    buffer = ReplayBuffer(capacity, np.random.default_rng(stream))
    for number in range(n_adds):
        buffer.add(*transition(number))
    states = (_numbers(buffer.sample(BATCH_SIZE)[0]) for _ in range(count))
    return np.array([np.resize(each.ravel()[::STATE_SIZE], BATCH_SIZE) for each in states], int)


def _numbers(part: Any) -> np.ndarray:
    return np.array(part.tolist() if hasattr(part, "tolist") else part, float)


class _Reader:
    """Matches the rows of batches with the transitions that were added."""

    def __init__(self, n_adds: int) -> None:
        added = zip(*map(transition, range(n_adds)), strict=True)
        self._added = [np.array(column, float) for column in added]
        self.dtypes, self.shapes, self.altered = np.zeros(PARTS), np.ones(PARTS), np.zeros(PARTS)

    def read(self, batch: Any, size: int) -> np.ndarray:
        """Return the number of the transition that each row is most like, if it is like any."""
        if not isinstance(batch, tuple | list) or len(batch) != PARTS:
            self.shapes[:] = 0
            return np.zeros(0)
        same = np.zeros((PARTS, size, len(self._added[0])), bool)
        for number, (part, added) in enumerate(zip(batch, self._added, strict=True)):
            self.dtypes[number] = _dtype_of(part)
            if not self.dtypes[number] and not isinstance(part, np.ndarray):
                continue
            values = _numbers(part)
            self.shapes[number] *= values.shape == (size, *added.shape[1:])
            if values.size == size * added[0].size:
                gaps = np.abs(values.reshape(size, 1, -1) - added.reshape(len(added), -1))
                rounding = np.spacing(np.abs(added).astype(np.float32)).reshape(len(added), -1)
                same[number] = (gaps <= rounding).all(axis=-1)
        nearest = same.sum(axis=0).argmax(axis=1)
        fits = same[:, range(size), nearest]
        is_known = fits[UNIQUE_PARTS].any(axis=0)
        self.altered = np.maximum(self.altered, ~(fits & is_known).all(axis=1))
        return nearest[is_known]


def _dtype_of(part: Any) -> int:
    library, _, name = str(getattr(part, "dtype", "")).partition(".")
    if library != "torch":
        return 0
    return DTYPES.index(name) if name in DTYPES else len(DTYPES) - 1
