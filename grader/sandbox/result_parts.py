"""Prepares a result whose parts the author has described, alike in the child and in the judge."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .calls import Call


def as_reported(result: Any, call: Call, arguments: Sequence[Any]) -> Any:
    """Return the result with None for each ungraded part, and a table for a policy function."""
    if not call.parts:
        return result
    is_alone = len(call.parts) == 1
    if not (is_alone or (isinstance(result, tuple | list) and len(result) == len(call.parts))):
        return result  # the judge says what is wrong with its form
    values = [result] if is_alone else result
    known = dict(zip(call.names, arguments, strict=True))
    known |= {part.name: x for part, x in zip(call.parts, values, strict=True) if part.name}
    reported = []
    for part, value in zip(call.parts, values, strict=True):
        if part.states_of and callable(value):
            # A copy of each answer, since a policy may fill one array again and again.
            value = {state: _kept(value(state)) for state in _states(known.get(part.states_of))}
        reported.append(value if part.name else None)
    return reported[0] if is_alone else tuple(reported)


def _kept(answer: Any) -> Any:
    return answer.copy() if isinstance(answer, np.ndarray | list | dict) else answer


def _states(table: Any) -> list[Any]:
    """Return the states of a table of action values, in any of its forms."""
    if isinstance(table, Mapping):
        is_by_pair = all(
            isinstance(key, tuple) and key and not hasattr(value, "__len__")
            for key, value in table.items()
        )
        if not is_by_pair:
            return list(table)
        return list(dict.fromkeys(key[0] if len(key) == 2 else key[:-1] for key in table))
    if isinstance(table, np.ndarray) and table.ndim > 2:
        return list(np.ndindex(table.shape[:-1]))
    return list(range(len(table))) if isinstance(table, list | np.ndarray) else []
