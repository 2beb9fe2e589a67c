"""Exact values of a table, by linear algebra.

This amounts to a solution of the planning exercises, so the student kit leaves it out.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .table import Table

ROUNDING = 1e-10


def model(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Return P[s, a, s2], the probability of going on in s2, and the expected reward R[s, a]."""
    P = np.zeros((table.n_states, table.n_actions, table.n_states))
    R = np.zeros((table.n_states, table.n_actions))
    for state, row in enumerate(table.outcomes):
        for action, outcomes in enumerate(row):
            for probability, next_state, reward, terminated in outcomes:
                R[state, action] += probability * reward
                if not terminated:
                    P[state, action, next_state] += probability
    return P, R


def state_values(table: Table, policy: ArrayLike, gamma: float) -> np.ndarray:
    """Return V of `policy`. Where gamma is 1, it must end its episodes from every state."""
    return _evaluate(*model(table), np.asarray(policy, dtype=float), gamma)


def action_values(table: Table, policy: ArrayLike, gamma: float) -> np.ndarray:
    """Return Q of `policy`, on the same terms as `state_values`."""
    P, R = model(table)
    return R + gamma * P @ _evaluate(P, R, np.asarray(policy, dtype=float), gamma)


def optimal_action_values(table: Table, gamma: float, epsilon: float = 0.0) -> np.ndarray:
    """Return Q of the best policy, among those that explore with probability `epsilon`.

    Where gamma is 1, it is the best of the policies that end their episodes.
    """
    P, R = model(table)
    # Policy iteration from the uniform policy, which ends wherever any policy does. Changing a
    # state's row only for a real gain keeps that so, and keeps ties from taking turns.
    policy = np.full(R.shape, 1 / table.n_actions)
    rows = (1 - epsilon) * np.eye(table.n_actions) + epsilon / table.n_actions
    while True:
        V = _evaluate(P, R, policy, gamma)
        Q = R + gamma * P @ V
        greedy = rows[Q.argmax(axis=1)]
        better = ((greedy - policy) * Q).sum(axis=1) > ROUNDING * np.abs(Q).max()
        if not better.any():
            return Q
        policy[better] = greedy[better]


def _evaluate(P: np.ndarray, R: np.ndarray, policy: np.ndarray, gamma: float) -> np.ndarray:
    onward = gamma * np.einsum("sa,sat->st", policy, P)
    if not _always_ends(onward):
        raise ValueError("With gamma = 1, a policy that may never end its episode has no values.")
    return np.linalg.solve(np.eye(len(P)) - onward, (policy * R).sum(axis=1))


def _always_ends(onward: np.ndarray) -> bool:
    """Return whether every state has a way out. Rounding hides a singular system from a solver."""
    ends = onward.sum(axis=1) < 1 - ROUNDING
    while not ends.all():
        more = ends | (onward @ ends > 0)
        if (more == ends).all():
            return False
        ends = more
    return True
