"""The random draws that a solution made in one pass over a run, each with its chances."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

# Chances as the bytes of their float64 array, or for a uniform draw the number of its options.
Spread = bytes | int


class Draw(NamedTuple):
    position: int  # the steps taken before it
    chances: list[float]
    choice: int
    hidden: bool  # the environment never saw it
    uniform: bool  # equal chances are meant as such, and are not a tie


class Draws:
    """A long run has thousands of draws but few different spreads, so each is kept once."""

    def __init__(self, draws: Iterable[Draw] = ()) -> None:
        self.spreads: dict[Spread, int] = {}  # numbered in order
        self.rows: list[tuple[int, int, int, bool]] = []  # position, spread, choice, hidden
        for position, chances, choice, hidden, uniform in draws:
            spread = len(chances) if uniform else np.array(chances, float).tobytes()
            self.add(position, spread, choice, hidden)

    def add(self, position: int, spread: Spread, choice: int, hidden: bool) -> None:
        spreads = self.spreads
        self.rows.append((position, spreads.setdefault(spread, len(spreads)), choice, hidden))

    def only(self, *, hidden: bool) -> Draws:
        chosen = Draws()
        chosen.spreads, chosen.rows = self.spreads, [row for row in self.rows if row[3] == hidden]
        return chosen

    def chances(self) -> list[list[float]]:
        """Those of each spread."""
        return [
            [*memoryview(s).cast("d")] if isinstance(s, bytes) else [1 / s] * s
            for s in self.spreads
        ]

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Draw]:
        chances, uniform = self.chances(), [not isinstance(s, bytes) for s in self.spreads]
        for position, spread, choice, hidden in self.rows:
            yield Draw(position, chances[spread], choice, hidden, uniform[spread])
