"""What a linear method sees of a state: a row of features, or a list of active tiles."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np


class TileCoder:
    """Lays `n_tilings` shifted grids over a box, each with `width` tiles to the box's side.

    Calling it gives an observation's tile in each grid, as distinct numbers below `n_tiles`. An
    observation outside the box counts as the nearest one inside.
    """

    def __init__(
        self, low: Sequence[float], high: Sequence[float], n_tilings: int = 8, width: int = 8
    ) -> None:
        self.n_tilings = n_tilings
        self._low, self._width = np.array(low, dtype=float), width
        self._scale = width / (np.array(high, dtype=float) - self._low)
        axes, tilings = np.arange(len(low)), np.arange(n_tilings)
        # Shifts of 1, 3, 5, ... units by axis keep the grids from lining up along a diagonal.
        self._shifts = np.outer(tilings, 2 * axes + 1) % n_tilings / n_tilings
        side = width + 1  # a shifted grid needs one more tile to cover the box
        self._strides, self._firsts = side**axes, tilings * side ** len(low)
        self.n_tiles: int = n_tilings * side ** len(low)

    def __call__(self, observation: Iterable[float]) -> list[int]:
        place = (np.asarray(observation) - self._low) * self._scale
        inside = np.minimum(np.maximum(place, 0), self._width)
        active: list[int] = (
            self._firsts + (inside + self._shifts).astype(int) @ self._strides
        ).tolist()
        return active

    def __str__(self) -> str:
        return f"{self.n_tilings} tilings, {self._width} tiles to a side"


@dataclass(frozen=True)
class ListedTiles:
    """A tile coder for numbered states, small enough to work with by hand."""

    rows: Sequence[Sequence[int]]  # the active tiles of each state

    @property
    def n_tiles(self) -> int:
        """The number of tiles."""
        return 1 + max(map(max, self.rows))

    def __call__(self, state: int) -> list[int]:
        return list(self.rows[state])

    def __str__(self) -> str:
        return f"{[list(row) for row in self.rows]}, by state"


def random_features(rng: Random, n_states: int, n_features: int) -> np.ndarray:
    """Return features in tenths of either sign, with a row of zeros for a terminal state.

    No row's squared length exceeds 2, so no step size up to 1 makes an update enlarge its error.
    """
    largest = min(12, int(10 * (2 / n_features) ** 0.5))
    sizes = [size for size in range(3, largest + 1) if size != 10]  # a 1 would hide a lost factor
    rows = [
        [rng.choice(sizes) * rng.choice((1, 1, -1)) / 10 for _ in range(n_features)]
        for _ in range(n_states)
    ]
    return np.array([*rows, [0.0] * n_features])


def random_tiles(rng: Random, n_states: int, n_tilings: int) -> ListedTiles:
    """Return tiles such that all states share one in the first tiling, and none in the last.

    A terminal state is added, with tiles of its own, so its value stays 0.
    """
    columns = [[0] * n_states]
    for _ in range(n_tilings - 2):
        columns.append([max(columns[-1]) + rng.randint(1, 2) for _ in range(n_states)])
    columns.append([max(columns[-1]) + 1 + state for state in range(n_states)])
    spare = max(columns[-1]) + 1
    return ListedTiles([*zip(*columns, strict=True), range(spare, spare + n_tilings)])
