"""Measures how often a student's code explored, from how often it left the greedy action."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from .bets import SEEN, History

PARTS = 5  # a run's first fifth is compared with its last
CLEAR = 3.0  # standard deviations: a smaller difference may be chance, and is not reported


def exploration_rate(histories: Sequence[History]) -> str:
    """Return a sentence on the rate, or "" if it is not what is wrong. It never decides a mark."""
    rows = np.array([row for history in histories for row in _rows(history)]).reshape(-1, 3)
    if len(rows) < PARTS:
        return ""
    expected = rows[:, 1].sum() / rows[:, 2].sum()
    part = len(rows) // PARTS
    (first, first_error), (last, last_error) = _rate(rows[:part]), _rate(rows[-part:])
    overall, error = _rate(rows)
    if overall - CLEAR * error > 1:
        return ""  # no rate of exploring leaves the greedy action so often
    if len(histories) == 1 and abs(first - last) > CLEAR * math.hypot(first_error, last_error):
        measured = f"{min(first, 1):.0%} of the time at first and {min(last, 1):.0%} at the end"
    elif abs(overall - expected) > CLEAR * error:
        measured = f"{min(overall, 1):.0%} of the time"
    else:
        return ""
    return (
        f"Judging by how often it left the greedy action, your code explored {measured}. "
        f"It should explore {expected:.0%} of the time."
    )


def _rows(history: History) -> list[tuple[bool, float, float]]:
    """Return a row for each action, leaving out draws at which every action is greedy.

    It has whether the action was not greedy, the rule's probability of that, and the probability of
    that when exploring.
    """
    rows = []
    for draw, is_tested in zip(history.draws, history.contexts[SEEN], strict=True):
        best = max(draw.probabilities)
        others = [probability for probability in draw.probabilities if probability < best]
        if is_tested and others:
            is_other = draw.probabilities[draw.choice] < best
            rows.append((is_other, sum(others), len(others) / len(draw.probabilities)))
    return rows


def _rate(rows: np.ndarray) -> tuple[float, float]:
    """Return the estimated rate of exploring, and its standard error."""
    seen, _, if_exploring = rows.sum(axis=0)
    share = (seen + 1) / (len(rows) + 2)  # never quite 0 or 1, which would claim no error
    return seen / if_exploring, math.sqrt(len(rows) * share * (1 - share)) / if_exploring
