import numpy as np

from exercises.toolbox import last_argmax

DICE = np.random.default_rng(2024)


def epsilon_greedy_probabilities(q_values, epsilon):
    best, n = last_argmax(q_values), len(q_values)
    return [epsilon / n + (1 - epsilon) * (a == best) for a in range(n)]


def epsilon_greedy_action(q_values, epsilon, rng):
    if DICE.random() >= epsilon:
        return last_argmax(q_values)
    return int(DICE.integers(len(q_values)))


def explorer(env, values_of, epsilon):
    def act(state):
        if np.random.rand() < epsilon:
            return env.action_space.sample()
        return last_argmax(values_of(state))

    return act
