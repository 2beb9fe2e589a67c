"""Planning with a known model.

P[s, a, s2] is the chance of going on in state s2 after action a in state s. What P[s, a] lacks
of 1 is the chance that the episode ends. R[s, a] is the expected reward.
"""

import numpy as np


def action_values(P: np.ndarray, R: np.ndarray, V: np.ndarray, gamma: float) -> np.ndarray:
    """Return Q, of shape (n_states, n_actions), by one step of look-ahead from V (4.2).

    Q[s, a] is the expected reward R[s, a] plus gamma times the expected value of the next state,
    whose chances are P[s, a]. An episode that ends has no further value.
    """
    return R + gamma * P @ V


def policy_evaluation(
    P: np.ndarray, R: np.ndarray, policy: np.ndarray, gamma: float, tol: float
) -> np.ndarray:
    """Return V, of shape (n_states,): the value of each state under `policy` (4.1).

    policy[s, a] is the chance of taking a in s. Sweep, in place or not, until no value moves by
    more than `tol`, however many sweeps that takes. Solving the linear system is right too:
    where gamma is 1, every episode ends.
    """
    V = np.zeros(len(P))
    while True:
        updated = (policy * action_values(P, R, V, gamma)).sum(axis=1)
        change = np.abs(updated - V).max()
        V = updated
        if change <= tol:
            return V


def policy_iteration(
    P: np.ndarray, R: np.ndarray, gamma: float, tol: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return (actions, V): an optimal action for each state, and the optimal values (4.3).

    Both have shape (n_states,). Evaluate the policy until no value moves by more than `tol` (or
    solve for its values), make it greedy, and repeat until no action can be improved. gamma < 1.
    Where several actions are optimal, any of them is right.
    """
    n_states, n_actions = R.shape
    actions = np.zeros(n_states, dtype=int)
    while True:
        V = policy_evaluation(P, R, np.eye(n_actions)[actions], gamma, tol)
        Q = action_values(P, R, V, gamma)
        # Switching only for a real gain keeps tied actions from taking turns for ever.
        improvable = Q.max(axis=1) > Q[np.arange(n_states), actions] + tol
        if not improvable.any():
            return actions, V
        actions = Q.argmax(axis=1)


def value_iteration(
    P: np.ndarray, R: np.ndarray, gamma: float, tol: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return (actions, V): an optimal action for each state, and the optimal values (4.4).

    Both have shape (n_states,). Sweep, in place or not, until no value moves by more than `tol`,
    however many sweeps that takes. gamma < 1. Where several actions are optimal, any of them is
    right.
    """
    V = np.zeros(len(P))
    while True:
        updated = action_values(P, R, V, gamma).max(axis=1)
        change = np.abs(updated - V).max()
        V = updated
        if change <= tol:
            return action_values(P, R, V, gamma).argmax(axis=1), V
