"""Bands: how far right code's estimates may be from the true values, as `grade audit` measures."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..disk import read_versioned
from ..errors import CourseError
from ..sandbox.plain_data import to_key
from .entries import Entries

FORMAT = 1
BISECTIONS = 20  # which find a probability to within 1e-6


@dataclass(frozen=True)
class Band:
    """The largest error that `Converges` allows on one problem, and how it was measured."""

    fingerprint: str  # of the problem that it was measured on
    truth: Any  # the analytic values, as nested lists
    width: float
    runs: int  # how many runs of the reference measured it
    rank: int  # `width` is at least the error of this rank among them, counted from the largest
    keys: Any = None  # the subscripts of each value, where the truth is a mapping

    def true_values(self) -> np.ndarray:
        """Return the true values as an array, or as `Entries` if they are a mapping."""
        if self.keys is None:
            return np.array(self.truth)
        return Entries.of(self.truth, [tuple(map(to_key, each)) for each in self.keys])

    def tries(self, level: float) -> int:
        """Return how many independent runs right code all misses with probability under `level`.

        Half the level covers the probability that the measurement itself was unlucky.
        """
        return math.ceil(math.log(level / 2) / math.log(self.miss_bound(level / 2)))

    def miss_bound(self, error: float) -> float:
        """Return a bound on the probability of a miss, which is wrong with probability `error`."""
        return _upper_confidence_bound(self.runs, self.rank, error)


def read_bands(folder: Path) -> dict[str, Band]:
    """Return the bands in an assignment's folder, by `Converges.key`."""
    path = folder / "bands.json"
    if not path.exists():
        return {}
    try:
        stored = read_versioned(path, FORMAT)
        return {key: Band(**band) for key, band in stored["bands"].items()}
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(
            f"{path}: {error}. Delete it, and `grade audit` writes it anew"
        ) from error


def write_bands(folder: Path, bands: dict[str, Band]) -> None:
    """Store the bands in an assignment's folder."""
    (folder / "bands.json").write_text(bands_text(bands), encoding="utf-8")


def bands_text(bands: dict[str, Band]) -> str:
    """Return the text of a `bands.json`, with one band a line."""
    lines = [f"  {json.dumps(key)}: {json.dumps(_fields(band))}" for key, band in bands.items()]
    return f'{{"format": {FORMAT}, "bands": {{\n' + ",\n".join(lines) + "\n}}\n"


def _fields(band: Band) -> dict[str, Any]:
    return {name: value for name, value in vars(band).items() if value is not None}


@cache
def _upper_confidence_bound(runs: int, rank: int, error: float) -> float:
    """Return the q at which P(Binomial(runs, q) < rank) equals `error`."""
    low, high = 0.0, 1.0
    for _ in range(BISECTIONS):
        q = (low + high) / 2
        tail = sum(math.comb(runs, k) * q**k * (1 - q) ** (runs - k) for k in range(rank))
        low, high = (q, high) if tail > error else (low, q)
    return high
