"""common: Exploring leaves out the best action."""
import random


def greedy(q, rng):
    top = max(q)
    return random.choice([a for a in range(len(q)) if q[a] == top])


def epsilon_greedy_action(q_values, epsilon, rng):
    best = greedy(q_values, rng)
    if rng.random() < epsilon:
        return int(rng.choice([a for a in range(len(q_values)) if a != best] or [best]))
    return best
