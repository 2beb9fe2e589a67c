"""Acting mostly on what is known, and sometimes at random."""

import numpy as np


def epsilon_greedy_probabilities(q_values: np.ndarray, epsilon: float) -> np.ndarray:
    """Return the chance of each action under the epsilon-greedy policy (5.4).

    `q_values` has one value for each action, and 0 <= epsilon <= 1. Every action gets
    epsilon / n_actions, and the best gets 1 - epsilon more. Where several tie for best, give that
    share to one of them or split it among them.
    """
    n_actions = len(q_values)
    values = q_values.tolist()  # a list of so few is quicker than an array
    highest = max(values)
    best = [value == highest for value in values]
    share = (1 - epsilon) / sum(best)
    return np.array([epsilon / n_actions + share * best[a] for a in range(n_actions)])


def epsilon_greedy_action(q_values: np.ndarray, epsilon: float, rng: np.random.Generator) -> int:
    """Return one action, drawn with the chances of `epsilon_greedy_probabilities`.

    So exploring picks among all the actions, the best included. Each call is a fresh draw.
    """
    return rng.choice(len(q_values), p=epsilon_greedy_probabilities(q_values, epsilon))
