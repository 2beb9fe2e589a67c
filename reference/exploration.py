"""Acting mostly on what is known, and sometimes at random."""

import numpy as np


def epsilon_greedy_probabilities(q_values: np.ndarray, epsilon: float) -> np.ndarray:
    """Return the chance of each action under the epsilon-greedy policy (5.4).

    `q_values` has one value for each action, and 0 <= epsilon <= 1. Every action gets
    epsilon / n_actions, and the best gets 1 - epsilon more. Where several tie for best, give that
    share to one of them or split it among them.
    """
    n_actions = len(q_values)
    best = q_values == max(q_values)
    return epsilon / n_actions + best * ((1 - epsilon) / np.count_nonzero(best))


def epsilon_greedy_action(q_values: np.ndarray, epsilon: float, rng: np.random.Generator) -> int:
    """Return one action, drawn with the chances of `epsilon_greedy_probabilities`.

    So exploring picks among all the actions, the best included. Each call is a fresh draw.
    """
    return rng.choice(len(q_values), p=epsilon_greedy_probabilities(q_values, epsilon))
