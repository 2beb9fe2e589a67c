"""Planning as fixed points. This folder is model-written, from the stubs alone."""
from itertools import accumulate, pairwise, repeat

import numpy as np


def _fix(f, start, tol):
    orbit = accumulate(repeat(None), lambda x, _: f(x), initial=start)
    return next(new for old, new in pairwise(orbit) if np.abs(new - old).max() <= tol)


def action_values(P, R, V, gamma):
    return R + gamma * np.einsum("saj,j->sa", P, np.asarray(V, float))


def policy_evaluation(P, R, policy, gamma, tol, start=None):
    backup = lambda V: (policy * action_values(P, R, V, gamma)).sum(1)
    return _fix(backup, np.zeros(len(R)) if start is None else start, tol)


def policy_iteration(P, R, gamma, tol, rtol=1e-12):
    n_states, n_actions = np.shape(R)

    def improve(pair):
        actions, V = pair
        V = policy_evaluation(P, R, np.eye(n_actions)[actions], gamma, tol, start=V)
        Q = action_values(P, R, V, gamma)
        keep = np.isclose(Q[np.arange(n_states), actions], Q.max(1), rtol=rtol, atol=0)
        return np.where(keep, actions, Q.argmax(1)), V

    start = np.full(n_states, n_actions - 1), np.zeros(n_states)
    orbit = accumulate(repeat(None), lambda x, _: improve(x), initial=start)
    return next(new for old, new in pairwise(orbit) if np.array_equal(old[0], new[0]))


def value_iteration(P, R, gamma, tol):
    V = _fix(lambda V: action_values(P, R, V, gamma).max(1), np.zeros(len(R)), tol)
    return action_values(P, R, V, gamma).argmax(1), V
