"""Faulty planners, which dynamic_programming.toml names. Each bounds its rounds."""

import numpy as np

from ..dynamic_programming import action_values, policy_evaluation

Plan = tuple[np.ndarray, np.ndarray]


def sweeps_once_a_round(P: np.ndarray, R: np.ndarray, gamma: float, tol: float) -> Plan:
    actions, V = np.zeros(len(P), dtype=int), np.zeros(len(P))
    for _ in range(200):
        V = action_values(P, R, V, gamma)[np.arange(len(P)), actions]
        greedy = action_values(P, R, V, gamma).argmax(axis=1)
        if (greedy == actions).all():
            break
        actions = greedy
    return actions, V


def compares_with_uniform_start(P: np.ndarray, R: np.ndarray, gamma: float, tol: float) -> Plan:
    policy = np.full(R.shape, 1 / R.shape[1])
    for _ in range(20):
        V = policy_evaluation(P, R, policy, gamma, tol)
        greedy = action_values(P, R, V, gamma).argmax(axis=1)
        if (greedy == policy.argmax(axis=1)).all():
            break
        policy = np.eye(R.shape[1])[greedy]
    return greedy, V
