"""Planning. This folder is model-written, from the stubs alone: unusual, but meant to be right."""
import random

import numpy as np

from .returns import check_unit


def _look(P, R, V, gamma):
    check_unit(gamma=gamma)
    if np.any(np.sum(P, axis=2) > 1 + 1e-6):
        raise ValueError("a row of P sums to more than 1")
    return np.asarray(R, float) + np.tensordot(P, gamma * np.asarray(V, float), 1)


def _solve(P, R, policy, gamma):
    policy = np.asarray(policy, float)
    return np.linalg.solve(np.eye(len(R)) - gamma * (policy[:, :, None] * P).sum(1), (policy * R).sum(1))


def action_values(P, R, V, gamma):
    return {key: float(q) for key, q in np.ndenumerate(_look(P, R, V, gamma)) if q}


def policy_evaluation(P, R, policy, gamma, tol):
    return _solve(P, R, policy, gamma).astype(np.float32)


def policy_iteration(P, R, gamma, tol):
    """Start anywhere, and stop when a policy comes round again (only ties can cause that)."""
    n_states, n_actions = np.shape(R)
    actions, tried = tuple(random.randrange(n_actions) for _ in range(n_states)), set()
    while actions not in tried:
        tried.add(actions)
        V = _solve(P, R, np.eye(n_actions)[list(actions)], gamma)
        Q = _look(P, R, V, gamma)
        noise = 1e-14 * np.abs(V).max()
        actions = tuple(
            a if row.max() - row[a] <= noise else n_actions - 1 - int(row[::-1].argmax())
            for a, row in zip(actions, Q)
        )
    return dict(enumerate(actions)), dict(enumerate(V))


def value_iteration(P, R, gamma, tol):
    V, moved = np.zeros(len(R)), np.inf
    while moved > tol:
        before = V.copy()
        for s in reversed(range(len(R))):
            V[s] = np.max(R[s] + gamma * (P[s] @ V))
        moved = np.abs(V - before).max()
    actions = [random.choice(np.flatnonzero(row == row.max()).tolist()) for row in _look(P, R, V, gamma)]
    return np.array(actions, np.int16), {s: v for s, v in reversed(list(enumerate(V))) if v}
