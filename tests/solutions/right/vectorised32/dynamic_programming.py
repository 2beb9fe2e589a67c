"""Planning as linear algebra. Model-written, in the style of a student who vectorises.

Results are float32. The work is in float64, since `tol` may be finer than float32 resolves.
"""

import numpy as np


def _q(P, R, V, gamma):
    return R + gamma * (P @ np.asarray(V, dtype=np.float64))


def _solve(P_pi, r_pi, gamma):
    return np.linalg.solve(np.eye(len(r_pi)) - gamma * P_pi, r_pi)


def action_values(P, R, V, gamma):
    return _q(P, R, V, gamma).astype(np.float32)


def policy_evaluation(P, R, policy, gamma, tol):
    P_pi = np.einsum("sa,sat->st", policy, P)
    return _solve(P_pi, (policy * R).sum(1), gamma).astype(np.float32)


def policy_iteration(P, R, gamma, tol):
    s, pi, tried = np.arange(len(R)), R.argmax(1), set()
    while pi.tobytes() not in tried:  # exact values: only an optimal policy can come round again
        tried.add(pi.tobytes())
        V = _solve(P[s, pi], R[s, pi], gamma)
        Q = _q(P, R, V, gamma)
        pi = np.where(Q.max(1) - Q[s, pi] > 1e-13 * np.abs(V).max(), Q.argmax(1), pi)
    return pi, V.astype(np.float32)


def value_iteration(P, R, gamma, tol):
    V, moved = np.zeros(len(R)), np.inf
    while moved > tol:
        V, old = _q(P, R, V, gamma).max(1), V
        moved = np.abs(V - old).max()
    return _q(P, R, V, gamma).argmax(1), V.astype(np.float32)
