"""Refuses a reference whose own tie-break a replay would take for the rule."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..checks.draws import Draw
from ..checks.runs import Run
from ..checks.solution import Solution
from ..parameters import EPSILON


def hides_ties(runs: Sequence[Run], solution: Solution) -> bool:
    """Return whether the solution's table has ties, while none of its actions shows one."""
    has_ties = False
    for run in runs:
        # With an epsilon of 1 the probabilities are equal, whatever the values are.
        for candidate in solution.candidates(run) if run.argument(EPSILON) != 1 else ():
            if any(map(_can_show_tie, candidate.draws)):
                return False
            has_ties = has_ties or any(map(_has_tied_row, candidate.result))
    return has_ties


def _can_show_tie(draw: Draw) -> bool:
    if draw.hidden or draw.uniform:
        return False
    return bool(draw.tied) or (
        draw.tied is None and draw.probabilities.count(max(draw.probabilities)) > 1
    )


def _has_tied_row(table: np.ndarray) -> bool:
    if table.ndim != 2 or table.shape[1] < 2:
        return False
    ranked = np.sort(table, axis=1)
    return bool((ranked[:, -1] == ranked[:, -2]).any())
