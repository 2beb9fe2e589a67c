"""Planning with dictionaries. Model-written, in the style of a student who likes mappings."""

from collections import defaultdict

import numpy as np

from exercises.toolbox import last_argmax


def _model(P, R):
    return {
        (s, a): (float(R[s, a]), {int(t): float(P[s, a, t]) for t in np.flatnonzero(P[s, a])})
        for s, a in np.ndindex(*R.shape)
    }


def _look(model, V, gamma):
    return {
        pair: reward + gamma * sum(p * V[t] for t, p in successors.items())
        for pair, (reward, successors) in model.items()
    }


def _settle(model, gamma, tol, summarise, V):
    while True:
        Q = _look(model, V, gamma)
        old, V = V, defaultdict(float, {s: summarise(Q, s) for s in V})
        if all(abs(V[s] - old[s]) <= tol for s in V):
            return V


def _zeros(R):
    return dict.fromkeys(range(len(R)), 0.0)


def action_values(P, R, V, gamma):
    return defaultdict(float, _look(_model(P, R), V, gamma))


def policy_evaluation(P, R, policy, gamma, tol):
    def expected(Q, s):
        return sum(float(p) * Q[s, a] for a, p in enumerate(policy[s]))

    return _settle(_model(P, R), gamma, tol, expected, _zeros(R))


def policy_iteration(P, R, gamma, tol):
    model, V, moves = _model(P, R), _zeros(R), range(R.shape[1])
    choice = dict.fromkeys(V, moves[-1])
    while True:
        V = _settle(model, gamma, tol, lambda Q, s: Q[s, choice[s]], V)
        Q = _look(model, V, gamma)
        best = {s: last_argmax([Q[s, a] for a in moves]) for s in V}
        better = {
            s: a for s, a in best.items() if Q[s, a] - Q[s, choice[s]] > 1e-13 * abs(Q[s, a])
        }
        if not better:
            return choice, V
        choice.update(better)


def value_iteration(P, R, gamma, tol):
    model, moves = _model(P, R), range(R.shape[1])
    V = _settle(model, gamma, tol, lambda Q, s: max(Q[s, a] for a in moves), _zeros(R))
    Q = _look(model, V, gamma)
    return {s: last_argmax([Q[s, a] for a in moves]) for s in V}, V
