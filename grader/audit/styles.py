"""What right variants of the reference call. This source is graded with them, so stands alone."""

from __future__ import annotations

import random as _random
from typing import Any

import numpy as _np


def other_item(tied: Any, which: str) -> Any:
    """Return the first, the last or a random one of the tied options."""
    if isinstance(tied, tuple):  # as from `np.where`, so the options are inside it
        return tied[0]
    return tied[{"first": 0, "last": -1, "random": _random.randrange(len(tied))}[which]]


def other_index(values: Any, best: Any, which: str) -> Any:
    """Return the first, the last or a random index at which the values equal the best."""
    return other_item([k for k, value in enumerate(values) if value == best], which)


def other_argmax(find: Any, values: Any, which: str) -> Any:
    """Return `find(values)` with another tie-break, for a row or for each row of a table."""
    index = find(values)
    table = _np.array(values.tolist() if hasattr(values, "tolist") else values)
    found = index.reshape(-1).tolist()
    if len(found) == 1:
        row = table.ravel().tolist()
        return index + (other_index(row, row[found[0]], which) - found[0])
    if table.ndim == 2 and len(table) == len(found):
        for k, (row, best) in enumerate(zip(table.tolist(), found, strict=True)):
            if best < len(row) and row[best] == max(row):
                index[k] = other_index(row, row[best], which)
    return index


def other_best(find: Any, items: Any, which: str, key: Any = None, **named: Any) -> Any:
    """Return `max(items, key=key)` or the like, with another tie-break."""
    items = list(items)
    if not items:
        return find(items, **named)
    keys = items if key is None else [key(item) for item in items]
    values = [each[0] if isinstance(each, tuple) else each for each in keys]
    return items[other_index(values, find(values), which)]


_GENERATORS: dict[str, Any] = {}


def other_generator(owner: Any) -> Any:
    """Return an unrelated generator with the same methods, after a draw that is not used."""
    make: Any
    if isinstance(owner, _np.random.Generator):
        make = _np.random.default_rng
    elif owner is _np.random or isinstance(owner, _np.random.RandomState):
        make = _np.random.RandomState
    elif owner is _random or isinstance(owner, _random.Random):
        make = _random.Random
    else:
        return owner
    if make.__name__ not in _GENERATORS:
        _GENERATORS[make.__name__] = make()
    _GENERATORS[make.__name__].random()
    return _GENERATORS[make.__name__]


def in_form(result: Any, form: str, is_float32: bool) -> Any:
    """Return the result with each array of floats as nested lists, or as a mapping."""
    if isinstance(result, tuple):
        return tuple(in_form(part, form, is_float32) for part in result)
    if not (isinstance(result, _np.ndarray) and result.ndim and result.dtype.kind == "f"):
        return result
    rows = (result.astype("float32") if is_float32 else result).tolist()
    return dict(enumerate(rows)) if form == "mappings" else rows
