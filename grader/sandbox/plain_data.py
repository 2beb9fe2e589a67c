"""Turns whatever a student's function returned into plain data."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from numbers import Complex, Number, Real
from typing import Any

import numpy as np

from .pytorch import as_array

MAX_DEPTH = 6


def to_plain(value: Any, depth: int = 0) -> Any:
    """None, a number, a list, {"items": pairs} for a mapping, or {"other": type name}."""
    if value is None or type(value) in (int, float):
        return value
    if type(value) is np.ndarray and value.dtype.kind == "f" and value.itemsize <= 8:
        return value.tolist()
    is_decimal = isinstance(value, Number) and not isinstance(value, Complex)
    if isinstance(value, Real) or is_decimal:
        return float(value)
    if depth < MAX_DEPTH:
        if isinstance(value, Mapping):
            return {"items": [to_plain(pair, depth + 1) for pair in value.items()]}
        if hasattr(value, "__array__"):
            array = np.asarray(as_array(value))
            if array.dtype.kind in "biuf":
                return array.astype(float).tolist()
            return to_plain(array.tolist(), depth + 1)
        if isinstance(value, Iterable) and not isinstance(value, str | bytes | set | frozenset):
            return [to_plain(item, depth + 1) for item in value]
    return {"other": type(value).__name__}
