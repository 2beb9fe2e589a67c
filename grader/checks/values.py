"""Reads a student's result in any of its allowed forms, and says how close is close enough."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..sandbox.pytorch import as_array

FLOAT32_EPSILON = 2.0**-23


class FormError(Exception):
    """A result has the wrong type or shape. The text completes "Your function returned ..."."""


def rounding(steps: int) -> float:
    """The relative error that float32 could build up in so many steps, with room to spare."""
    return FLOAT32_EPSILON * (32 + 4 * steps)


def parts_of(answer: Any) -> list[np.ndarray]:
    """The reference's answer as arrays: one, or one for each part of a tuple."""
    parts = answer if isinstance(answer, tuple) else (answer,)
    return [np.asarray(as_array(part), dtype=float) for part in parts]


def part_of(result: Any, part: int | None) -> Any:
    """That part of a tuple. A result that has no such part stays whole, to be judged as it is."""
    fits = part is not None and isinstance(result, list | tuple) and len(result) > part
    return result[part] if fits else result


def read_like(plain: Any, expected: list[np.ndarray]) -> list[np.ndarray]:
    """The student's result, laid out as the expected one is."""
    if len(expected) == 1:
        return [to_array(plain, expected[0].shape)]
    if not isinstance(plain, list) or len(plain) != len(expected):
        raise FormError(f"{_kind(plain)}, where a tuple of {len(expected)} results is expected")
    return [to_array(part, like.shape) for part, like in zip(plain, expected, strict=True)]


def to_array(plain: Any, shape: tuple[int, ...]) -> np.ndarray:
    try:
        return _fill(plain, shape)
    except (ValueError, TypeError, KeyError, OverflowError):
        wanted = f"shape {shape}" if shape else "a single number"
        raise FormError(f"{_kind(plain)}, where {wanted} is expected") from None


def agrees(actual: float, expected: float, allowed: float) -> bool:
    """NaN agrees only with NaN, which a mistake may produce."""
    if abs(actual - expected) <= allowed and math.isfinite(expected):
        return True
    return actual == expected or (math.isnan(actual) and math.isnan(expected))


_each_agrees = np.frompyfunc(agrees, 3, 1)


def differing(actual: np.ndarray, expected: np.ndarray, allowed: Any) -> np.ndarray:
    """Which entries are too far apart."""
    with np.errstate(all="ignore"):
        return ~np.asarray(_each_agrees(actual, expected, allowed), dtype=bool)


def _fill(plain: Any, shape: tuple[int, ...]) -> np.ndarray:
    if isinstance(plain, dict):
        array = np.zeros(shape)
        for key, value in plain["items"]:
            index = key if isinstance(key, list) else [key]
            if not 0 < len(index) <= len(shape) or any(
                i not in range(size) for i, size in zip(index, shape, strict=False)
            ):
                if np.any(_numbers(value)):  # a zero under a key such as "terminal" says nothing
                    raise ValueError
                continue
            array[tuple(map(int, index))] = _fill(value, shape[len(index) :])
        return array
    if shape[1:] and isinstance(plain, list) and plain and isinstance(plain[0], dict):
        plain = [_fill(row, shape[1:]) for row in plain]
    array = _numbers(plain)
    if array.shape != shape:
        raise ValueError
    return array


def _numbers(plain: Any) -> np.ndarray:
    array = np.array(plain)
    if array.dtype.kind not in "iuf":
        raise TypeError
    return array.astype(float)


def _kind(plain: Any) -> str:
    if plain is None:
        return "None (is a `return` missing?)"
    if isinstance(plain, dict):
        if "items" in plain:
            return "a mapping whose keys or values do not fit"
        return f"a value of type {str(plain.get('other'))[:40]}"
    try:
        shape = _numbers(plain).shape
    except (ValueError, TypeError):
        if not isinstance(plain, list):
            return "text"
        parts = f" ({'; '.join(map(_kind, plain))})" if len(plain) <= 3 else ""
        return f"a sequence of {len(plain)} unlike things{parts}"
    return f"shape {shape}" if shape else "a single number"
