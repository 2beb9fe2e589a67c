"""Turns a student's plain result back into Python values, for an author's own check to read.

Every allowed form comes out the same, so that what works on the reference works on all.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping
from copy import copy
from typing import Any

import numpy as np

from ..sandbox.plain_data import to_key
from .entries import UNGRADED, Entries, Subscripts, default_of, leaves
from .values import FormError, parts_of, read_like, split


class KeyedError(Exception):
    """A result has a mapping, which may leave keys out, so only the reference shows its form."""


def as_numbers(plain: Any, is_part: bool = False) -> Any:
    """Return a float, a string, an array of floats, or a tuple of those where they differ."""
    if isinstance(plain, dict) and "items" in plain:
        raise KeyedError
    if isinstance(plain, dict) and "text" in plain:
        return plain["text"]
    if plain is None or isinstance(plain, dict):
        if is_part:
            return None
        if plain is None:
            raise FormError("None (is a `return` missing?)")
        raise FormError(f"a value of type {plain['other']:.40}, where numbers are expected")
    if not isinstance(plain, list):
        return float(plain)
    return _joined(tuple(as_numbers(item, is_part=True) for item in plain))


def has_mapping(answer: Any) -> bool:
    """Return whether the answer, or a part of it, is a mapping."""
    parts = answer if isinstance(answer, tuple) else (answer,)
    return any(isinstance(part, Mapping) for part in parts)


def in_the_form_of(answer: Any, plain: Any) -> Any:
    """Return the student's result in the form of the reference's answer."""
    if not isinstance(answer, tuple):
        return _part_in_the_form_of(answer, parts_of(answer)[0], plain)
    parts = []
    for like, expected, own in zip(
        answer, parts_of(answer), split(plain, len(answer)), strict=True
    ):
        try:
            parts.append(_part_in_the_form_of(like, expected, own))
        except FormError:
            parts.append(None)  # which fails the check only if it uses that part
    return _joined(tuple(parts))


def _part_in_the_form_of(like: Any, expected: np.ndarray, plain: Any) -> Any:
    [part] = read_like(plain, [expected])
    if isinstance(part, Entries):
        return _as_table(plain, like) if _is_table(like) else _decoded(plain)
    return None if part is UNGRADED else as_numbers(part.tolist())


def _joined(items: tuple[Any, ...]) -> Any:
    shapes = {np.shape(item) if isinstance(item, float | np.ndarray) else None for item in items}
    return items if len(shapes) > 1 or None in shapes else np.array(items, dtype=float)


def _decoded(plain: Any) -> Any:
    if isinstance(plain, dict) and "items" in plain:
        return {to_key(key): _decoded(value) for key, value in plain["items"]}
    if isinstance(plain, list):
        return _joined(tuple(map(_decoded, plain)))
    return as_numbers(plain, is_part=True)


def _rows(table: Mapping[Any, Any]) -> list[Any]:
    factory = getattr(table, "default_factory", None)
    return list(table.values()) or ([factory()] if factory else [])


def _is_table(like: Any) -> bool:
    """Return whether it maps each key to a number, a row of one length, or a dict of numbers."""
    rows = _rows(like) if isinstance(like, Mapping) else []
    if rows and all(isinstance(row, Mapping) for row in rows):
        return all(_is_number(value) for row in rows for value in row.values())
    if rows and all(isinstance(row, list | np.ndarray) for row in rows):
        return len(set(map(len, rows))) == 1 and all(_is_number(x) for row in rows for x in row)
    return bool(rows) and all(map(_is_number, rows))


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number)


def _as_table(plain: Any, like: Mapping[Any, Any]) -> dict[Any, Any]:
    """Return a defaultdict that is indexed as the reference's table is."""
    row, default = _rows(like)[0], default_of(like)
    if _is_number(row):
        entries = {_one_key(subscripts): float(value) for subscripts, value in leaves(plain)}
        return defaultdict(lambda: default, entries)
    is_nested = isinstance(row, Mapping)
    empty: Any = defaultdict(lambda: default) if is_nested else np.full(len(row), default)
    table: dict[Any, Any] = defaultdict(lambda: copy(empty))
    for subscripts, value in leaves(plain):
        pair = subscripts[0] if len(subscripts) == 1 else subscripts
        if not (isinstance(pair, tuple) and pair[1:]):
            raise FormError("a mapping with one number for a key that should have a row")
        if not (is_nested or pair[-1] in range(len(row))):
            raise FormError(f"a mapping with action {pair[-1]!r:.20}, where a row has {len(row)}")
        table[_one_key(pair[:-1])][pair[-1] if is_nested else int(pair[-1])] = value
    return table


def _one_key(subscripts: Subscripts) -> Hashable:
    return subscripts[0] if len(subscripts) == 1 else subscripts
