"""Reads a student's result in any of its allowed forms, and says how close is close enough."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..sandbox.plain_data import result_to_plain, to_key, to_plain
from .entries import UNGRADED, Entries, default_of, entries_like, entries_of, path_of

FLOAT32_EPSILON = 2.0**-23


class FormError(Exception):
    """A result has the wrong type or shape. The text completes "Your function returned ..."."""


def rounding(steps: int) -> float:
    """Return a generous bound on the relative error that float32 builds up in so many steps."""
    return FLOAT32_EPSILON * (32 + 4 * steps)


def parts_of(answer: Any) -> list[np.ndarray]:
    """Return a solution's answer as arrays: one, or one for each part of a tuple.

    A part that is data but no array becomes `Entries`, and one that is not data is `UNGRADED`.
    """
    if not isinstance(answer, tuple):
        parts = [_as_part(math.nan if answer is None else answer)]
    else:
        parts = list(map(_as_part, answer))
    if all(part is UNGRADED for part in parts):
        raise TypeError("the result holds no data to grade")
    return parts


def _as_part(value: Any) -> np.ndarray:
    if isinstance(value, float) or (type(value) is np.ndarray and value.dtype.kind in "biuf"):
        return np.asarray(value, dtype=float)
    # These are data however large they are, and are never passed over in silence.
    is_data = isinstance(value, Mapping | list) or hasattr(value, "__array__")
    plain = to_plain(value) if is_data else result_to_plain([value])[0]
    if not _is_data(plain):
        return UNGRADED
    try:
        return _numbers(plain)
    except (ValueError, TypeError):
        return entries_of(plain, default_of(value))


def _is_data(plain: Any) -> bool:
    return not (plain is None or (isinstance(plain, dict) and "other" in plain))


def layout_of(parts: Sequence[np.ndarray]) -> tuple[Any, ...]:
    """Return all that decides how a student's result is read beside these parts."""
    return tuple(
        [
            (part.paths, part.default) if isinstance(part, Entries) else (part.shape, type(part))
            for part in parts
        ]
    )


def part_of(result: Any, part: int | None) -> Any:
    """Return that part of a tuple, or the whole result if it has no such part."""
    fits = part is not None and isinstance(result, list | tuple) and len(result) > part
    return result[part] if fits else result


def read_like(plain: Any, expected: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Return the student's result, laid out as the expected one is."""
    return list(map(_read_part, split(plain, len(expected)), expected))


def split(plain: Any, count: int) -> list[Any]:
    """Return the parts of a student's result, which should have so many."""
    if count == 1:
        return [plain]
    if not isinstance(plain, list) or len(plain) != count:
        raise FormError(f"{kind_of(plain)}, where a tuple of {count} results is expected")
    return plain


def _read_part(plain: Any, like: np.ndarray) -> np.ndarray:
    if like is UNGRADED:
        return like
    if not isinstance(like, Entries):
        return to_array(plain, like.shape)
    try:
        if _is_data(plain):
            return entries_like(plain, like)
    except ValueError:
        pass
    wanted = f"an entry such as {like.label('', 0).strip()}" if like.paths else "a mapping"
    raise FormError(f"{_misfit(plain)}, where {wanted} is expected")


def to_array(plain: Any, shape: tuple[int, ...]) -> np.ndarray:
    """Return plain data as an array of that shape. Raises `FormError` if it does not fit."""
    try:
        return _fill(plain, shape)
    except (ValueError, TypeError, KeyError, OverflowError):
        wanted = f"shape {shape}" if shape else "a single number"
        raise FormError(f"{_misfit(plain)}, where {wanted} is expected") from None


def agrees(actual: float, expected: float, allowed: float) -> bool:
    """Return whether two numbers are that close. NaN, which a mistake may give, agrees with NaN."""
    if abs(actual - expected) <= allowed and math.isfinite(expected):
        return True
    return actual == expected or (math.isnan(actual) and math.isnan(expected))


_each_agrees = np.frompyfunc(agrees, 3, 1)


def differing(actual: np.ndarray, expected: np.ndarray, allowed: Any) -> np.ndarray:
    """Return which entries are further apart than allowed."""
    with np.errstate(all="ignore"):
        return ~np.asarray(_each_agrees(actual, expected, allowed), dtype=bool)


def _fill(plain: Any, shape: tuple[int, ...]) -> np.ndarray:
    if isinstance(plain, dict):
        array = np.zeros(shape)
        for key, value in plain["items"]:
            index: Any = path_of((to_key(key),))
            if not 0 < len(index) <= len(shape) or any(
                i not in range(size) for i, size in zip(index, shape, strict=False)
            ):
                if np.any(_numbers(value)):  # a zero under a key such as "terminal" says nothing
                    raise ValueError
                continue
            array[tuple(int(i) for i in index)] = _fill(value, shape[len(index) :])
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


def _misfit(plain: Any) -> str:
    is_mapping = isinstance(plain, dict) and "items" in plain
    return "a mapping whose keys or values do not fit" if is_mapping else kind_of(plain)


def kind_of(plain: Any) -> str:
    """Return what plain data is, in a few words."""
    if plain is None:
        return "None (is a `return` missing?)"
    if isinstance(plain, dict):
        if "items" in plain:
            return "a mapping"
        if "text" in plain:
            return "text"
        return f"a value of type {str(plain.get('other'))[:40]}"
    try:
        shape = _numbers(plain).shape
    except (ValueError, TypeError):
        if not isinstance(plain, list):
            return "text"
        parts = f" ({'; '.join(map(kind_of, plain))})" if len(plain) <= 3 else ""
        return f"a sequence of {len(plain)} unlike things{parts}"
    return f"shape {shape}" if shape else "a single number"
