"""subtle: The final observation is counted as a visit with return zero."""
import random
from collections import defaultdict
import numpy as np


def sample(probs, rng):
    return random.choices(range(len(probs)), weights=list(probs))[0]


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
    episode.append((s, None, 0.0))
    return episode


def returns_of(episode, gamma):
    out, g = [], 0.0
    for _, _, r in reversed(episode):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    V = [0.0] * env.observation_space.n
    seen = defaultdict(list)
    for _ in range(n_episodes):
        episode = play(env, policy, rng)
        for (s, a, r), G in zip(episode, returns_of(episode, gamma)):
            seen[s].append(G)
    for s, values in seen.items():
        V[s] = sum(values) / len(values)
    return V
