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
        self.numbers: list[int] = []  # position, spread, choice and hidden of each draw in turn
        for position, chances, choice, hidden, uniform in draws:
            spread = len(chances) if uniform else np.array(chances, float).tobytes()
            self.add(position, spread, choice, hidden)

    def add(self, position: int, spread: Spread, choice: int, hidden: bool) -> None:
        spreads = self.spreads
        self.numbers += position, spreads.setdefault(spread, len(spreads)), choice, hidden

    def only(self, *, hidden: bool) -> Draws:
        chosen = Draws()
        chosen.spreads = self.spreads
        chosen.numbers = [number for row in self._rows() if row[3] == hidden for number in row]
        return chosen

    def columns(self) -> np.ndarray:
        """The positions, spreads, choices and whether each is hidden, as four rows."""
        return np.fromiter(self.numbers, int, len(self.numbers)).reshape(-1, 4).T

    def _rows(self) -> Iterator[tuple[int, ...]]:
        return zip(*[iter(self.numbers)] * 4, strict=True)

    def chances(self) -> list[bytes]:
        """Those of each spread, as the bytes of a float64 array."""
        return [s if isinstance(s, bytes) else np.full(s, 1 / s).tobytes() for s in self.spreads]

    def uniform(self) -> list[bool]:
        return [not isinstance(spread, bytes) for spread in self.spreads]

    def __len__(self) -> int:
        return len(self.numbers) // 4

    def __iter__(self) -> Iterator[Draw]:
        chances, uniform = [np.frombuffer(row).tolist() for row in self.chances()], self.uniform()
        for position, spread, choice, hidden in self._rows():
            yield Draw(position, chances[spread], choice, bool(hidden), uniform[spread])
