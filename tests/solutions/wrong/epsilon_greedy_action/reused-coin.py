"""subtle: The coin is reused without rescaling to pick the random action, so exploring favours low actions."""
import random


def greedy(q, rng):
    top = max(q)
    return random.choice([a for a in range(len(q)) if q[a] == top])


def epsilon_greedy_action(q_values, epsilon, rng):
    best = greedy(q_values, rng)
    u = rng.random()
    if u < epsilon:
        return int(u * len(q_values))
    return best
