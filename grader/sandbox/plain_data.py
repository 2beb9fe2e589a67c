"""Turns whatever a function returned into plain data, which is all that leaves a child.

Plain data is None, a number, a list, `{"text": string}`, `{"items": [[key, value], ...]}` for a
mapping, or `{"other": type name}` for what is not data.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Hashable, Iterable, Mapping, Sized
from numbers import Complex, Integral, Number, Real
from typing import Any

import numpy as np

from .pytorch import as_array

MAX_DEPTH = 6
MAX_TEXT = 1000
# The numbers in one part of a tuple, and in all of them together, which fill half of a reply.
MAX_PART, MAX_PARTS = 100_000, 200_000
MOST_PARTS = 16  # a longer tuple is a row of values


class _TooLargeError(Exception):
    """A value holds more numbers than its allowance."""


def to_plain(value: Any) -> Any:
    """Return the value as plain data."""
    return _Converter(math.inf).convert(value, 0)


def result_to_plain(result: Any) -> Any:
    """Return a result as plain data, in which no part of a tuple can spoil another.

    Only the judge knows whether a part is graded. So one that is huge or endless, or that raises
    when it is read, travels as the name of its type.
    """
    if not isinstance(result, tuple | list) or len(result) > MOST_PARTS:
        return to_plain(result)
    parts, left = [], float(MAX_PARTS)
    for part in result:
        converter = _Converter(allowed := min(left, MAX_PART))
        try:
            parts.append(converter.convert(part, 1))
            left -= allowed - converter.left
        except _TooLargeError:
            parts.append({"other": f"{type(part).__name__} that is far too large"})
        except Exception:
            parts.append({"other": type(part).__name__})
    return parts


def to_key(key: Any, depth: int = 0) -> Hashable:
    """Return a key, or a state, as Python's own numbers, strings and tuples.

    Keys that a dict takes for the same stay so, as `np.int64(1)`, `1` and `True` do.
    """
    if key is None or type(key) in (int, bool, float):
        return key
    if isinstance(key, str):
        return str.__str__(key)[:MAX_TEXT]
    if depth < MAX_DEPTH:
        if isinstance(key, tuple | list):
            return tuple([to_key(each, depth + 1) for each in key])
        if isinstance(key, np.generic | np.ndarray):
            return to_key(key.tolist(), depth + 1)
        if isinstance(key, Mapping | frozenset):
            members = key.items() if isinstance(key, Mapping) else key
            return tuple(sorted((to_key(each, depth + 1) for each in members), key=repr))
    if isinstance(key, Real):
        return int(key) if isinstance(key, Integral) else float(key)
    return str(key)[:MAX_TEXT]


class _Converter:
    """Converts values to plain data, until it has spent its allowance of numbers."""

    def __init__(self, allowed: float) -> None:
        self.left = allowed

    def convert(self, value: Any, depth: int) -> Any:
        self._spend(1)
        if value is None or type(value) is float:
            return value
        if type(value) is int:  # JSON refuses one of thousands of digits
            return (
                value if abs(value) <= sys.float_info.max else math.inf * (1 if value > 0 else -1)
            )
        if type(value) is np.ndarray and value.dtype.kind == "f" and value.itemsize <= 8:
            self._spend(value.size)
            return value.tolist()
        is_decimal = isinstance(value, Number) and not isinstance(value, Complex)
        if isinstance(value, Real) or is_decimal:
            return float(value)
        if isinstance(value, str):
            self._spend(min(len(value), MAX_TEXT))
            return {"text": to_key(value)}
        if depth < MAX_DEPTH and not isinstance(value, type):
            if isinstance(value, Mapping):
                return {"items": [self._item(*pair, depth + 1) for pair in value.items()]}
            if hasattr(value, "__array__"):
                array = np.asarray(as_array(value))
                self._spend(array.size)
                if array.dtype.kind in "biuf":
                    return array.astype(float).tolist()
                return self.convert(array.tolist(), depth + 1)
            # Reading a generator runs its code, so one is read only if it is the whole result.
            is_readable = isinstance(value, Iterable) and (isinstance(value, Sized) or not depth)
            if is_readable and not isinstance(value, bytes | set | frozenset):
                return [self.convert(item, depth + 1) for item in value]
        return {"other": type(value).__name__}

    def _item(self, key: Any, value: Any, depth: int) -> list[Any]:
        key = to_key(key)
        self._spend(1 + len(repr(key)) // 16)  # a number takes about as many characters
        return [key, self.convert(value, depth)]

    def _spend(self, count: int) -> None:
        self.left -= count
        if self.left < 0:
            raise _TooLargeError
