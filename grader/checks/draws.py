"""The random draws that a solution made in one pass over a run, each with its probabilities."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

# A spread is the distribution of one draw, in a form that can be a key of a dict. It is the bytes
# of a float64 array of probabilities, or for a uniform draw the number of its options.
# A pair adds the options that are tied, where the replay has seen the values that they tie in.
Spread = bytes | int | tuple[bytes, tuple[int, ...]]
SAME_PROBABILITY = 1e-9  # two that are this close differ only by rounding
_COLUMNS = 4  # the numbers that are stored for a draw


class Draw(NamedTuple):
    """One random choice among numbered options."""

    position: int  # the steps taken before it
    probabilities: list[float]
    choice: int
    hidden: bool  # the environment never saw it
    uniform: bool  # equal probabilities are meant as such, and are not a tie
    # The options whose probabilities a tie-break changes. If None, they are the equal highest.
    tied: Sequence[int] | None = None


def with_ties(probabilities: Sequence[float], tied: Collection[int]) -> Spread:
    """Return a spread in which the tied options have equal shares of what they have together."""
    row = np.array(probabilities, float)
    options = sorted(tied) if len(tied) > 1 else []
    if options:
        row[options] = row[options].mean()
    return row.tobytes(), tuple(options)


class Draws:
    """A compact list of draws. A long run has thousands, but few spreads, so each is kept once."""

    def __init__(self, draws: Iterable[Draw] = ()) -> None:
        self.spreads: dict[Spread, int] = {}  # numbered in order
        self.numbers: list[int] = []  # position, spread, choice and hidden of each draw in turn
        for position, probabilities, choice, hidden, uniform, tied in (
            Draw(*each) for each in draws
        ):
            row = np.array(probabilities, float).tobytes()
            spread: Spread = row if tied is None else (row, tuple(tied))
            self.add(position, len(probabilities) if uniform else spread, choice, hidden)

    def add(self, position: int, spread: Spread, choice: int, hidden: bool) -> None:
        """Append a draw that was made after `position` steps."""
        spreads = self.spreads
        self.numbers += position, spreads.setdefault(spread, len(spreads)), choice, hidden

    def only(self, *, hidden: bool) -> Draws:
        """Return either the hidden draws or the others."""
        chosen = Draws()
        chosen.spreads = self.spreads
        chosen.numbers = [number for row in self._rows() if row[3] == hidden for number in row]
        return chosen

    def since(self, start: int) -> Iterator[tuple[int, Spread, int, bool]]:
        """Yield the draws from that position on, as `add` takes them."""
        spreads = list(self.spreads)
        for position, spread, choice, hidden in self._rows():
            if position >= start:
                yield position, spreads[spread], choice, bool(hidden)

    def columns(self) -> np.ndarray:
        """Return the positions, spreads, choices and whether each is hidden, as four rows."""
        return np.fromiter(self.numbers, int, len(self.numbers)).reshape(-1, _COLUMNS).T

    def _rows(self) -> Iterator[tuple[int, ...]]:
        return zip(*[iter(self.numbers)] * _COLUMNS, strict=True)

    def probabilities(self) -> list[bytes]:
        """Return the probabilities of each spread, as the bytes of a float64 array."""
        return [s if isinstance(s, bytes) else _row(s) for s in self.spreads]

    def tied(self) -> list[tuple[int, ...] | None]:
        """Return the tied options of each spread, where they are known."""
        return [spread[1] if isinstance(spread, tuple) else None for spread in self.spreads]

    def uniform(self) -> list[bool]:
        """Return whether each spread is uniform by design, and so has no tie."""
        return [isinstance(spread, int) for spread in self.spreads]

    def __len__(self) -> int:
        return len(self.numbers) // _COLUMNS

    def __iter__(self) -> Iterator[Draw]:
        probabilities, uniform = (
            [np.frombuffer(row).tolist() for row in self.probabilities()],
            self.uniform(),
        )
        tied = self.tied()
        for position, k, choice, hidden in self._rows():
            yield Draw(position, probabilities[k], choice, bool(hidden), uniform[k], tied[k])


def _row(spread: int | tuple[bytes, tuple[int, ...]]) -> bytes:
    return spread[0] if isinstance(spread, tuple) else np.full(spread, 1 / spread).tobytes()


def probabilities_of(spread: Spread) -> list[float]:
    """Return the probability of each option of a spread."""
    return np.frombuffer(spread if isinstance(spread, bytes) else _row(spread)).tolist()


def merged(passes: Sequence[Draws]) -> Draws:
    """Return the draws of passes that differ in their tie-breaks, with what differs as tied."""
    rows = [[np.frombuffer(row) for row in each.probabilities()] for each in passes]
    ties, originals = [each.tied() for each in passes], list(passes[0].spreads)

    @cache
    def spread_of(numbers: tuple[int, ...]) -> Spread:
        probabilities = [rows[k][number] for k, number in enumerate(numbers)]
        if len({len(row) for row in probabilities}) > 1:
            return originals[numbers[0]]
        tied = set(np.flatnonzero(np.ptp(probabilities, axis=0) > SAME_PROBABILITY).tolist())
        tied.update(*(ties[k][number] or () for k, number in enumerate(numbers)))
        return with_ties(probabilities[0].tolist(), tied) if tied else originals[numbers[0]]

    draws = Draws()
    spreads = zip(*(each.numbers[1::_COLUMNS] for each in passes), strict=True)
    for (position, _, choice, hidden), numbers in zip(passes[0]._rows(), spreads, strict=True):
        draws.add(position, spread_of(numbers), choice, bool(hidden))
    return draws
