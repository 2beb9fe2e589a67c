"""common: The denominator counts visits rather than summing weights."""
import random
from collections import defaultdict
import numpy as np


def sample(probs, rng):
    return random.choices(range(len(probs)), weights=list(probs))[0]


def greedy(row, rng):
    top = max(row)
    return random.choice([a for a, q in enumerate(row) if q == top])


def play(env, policy, rng):
    episode = []
    s, _ = env.reset()
    done = False
    while not done:
        a = sample(policy[s], rng)
        s2, r, terminated, truncated, _ = env.step(a)
        episode.append((s, a, r))
        done = terminated or truncated
        s = s2
    return episode


def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    C = defaultdict(float)
    for _ in range(n_episodes):
        episode = play(env, behavior, rng)
        G, W = 0.0, 1.0
        for s, a, r in reversed(episode):
            G = gamma * G + r
            C[s, a] += 1
            Q[s][a] += W / C[s, a] * (G - Q[s][a])
            if a != greedy(Q[s], rng):
                break
            W /= behavior[s, a]
    return Q
