"""A solution's answers for all continuous actions at once, on experience that ignores them.

Each number of the answer is `c + sum(b[i] * a[i] + d[i] * a[i] ** 2)`, over the numbers `a` of the
run's actions. An entry of a sheet holds the coefficients of the actions' distributions, and those
of the result if it has this form too.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..checks.continuous.replaying import Normals
from ..checks.solution import UnansweredError


def evaluate(coefficients: Any, actions: np.ndarray) -> np.ndarray:
    """Return the numbers of an answer. The rows are `c`, then each `b[i]`, then each `d[i]`."""
    constant, *rows = np.asarray(coefficients, float)
    flat = actions.ravel()
    return constant + np.concatenate([flat, flat**2]) @ np.array(rows)


def answer_at(entry: dict[str, Any], taken: Sequence[Sequence[float]]) -> tuple[list[Any], Normals]:
    """Return the result's parts, each as its layout and its numbers, and the distributions."""
    actions = np.array(taken, float)
    if len(entry["normals"]) != 2 * actions.size + 1:
        raise UnansweredError
    normals = Normals(*evaluate(entry["normals"], actions).reshape(-1, *actions.shape))
    if entry["result"] is None:
        raise UnansweredError(normals=normals)
    return [(layout, evaluate(rows, actions).tolist()) for layout, rows in entry["result"]], normals
