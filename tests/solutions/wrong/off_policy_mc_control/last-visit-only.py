"""subtle: A pair that repeats in an episode is updated only at its last visit."""
import random
from collections import defaultdict
import numpy as np


def sample(probs, rng):
    return random.choices(range(len(probs)), weights=list(probs))[0]


def greedy(row, rng):
    return max(range(len(row)), key=lambda a: (row[a], a))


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
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    C = defaultdict(float)
    for _ in range(n_episodes):
        episode = play(env, behavior, rng)
        seen = set()
        G, W = 0.0, 1.0
        for s, a, r in reversed(episode):
            G = gamma * G + r
            if (s, a) not in seen:
                seen.add((s, a))
                C[s, a] += W
                Q[s][a] += W / C[s, a] * (G - Q[s][a])
            if a != greedy(Q[s], rng):
                break
            W /= behavior[s, a]
    return Q
