"""subtle: The random first action is reused whenever the start state recurs."""
from collections import defaultdict
import numpy as np


def greedy(row, rng):
    return max(range(len(row)), key=lambda a: (row[a], a))


def returns_of(episode, gamma):
    out, g = [], 0.0
    for _, _, r in reversed(episode):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def mc_exploring_starts(env, n_episodes, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    N = defaultdict(int)
    for ep in range(n_episodes):
        s, _ = env.reset()
        episode = []
        a = int(rng.integers(env.action_space.n))
        forced = {s: a}
        while True:
            s2, r, terminated, truncated, _ = env.step(a)
            episode.append((s, a, r))
            if terminated or truncated:
                break
            s = s2
            a = forced[s] if s in forced else greedy(Q[s], rng)
        seen = set()
        for (s, a, r), G in zip(episode, returns_of(episode, gamma)):
            if (s, a) not in seen:
                seen.add((s, a))
                N[s, a] += 1
                Q[s][a] += (G - Q[s][a]) / N[s, a]
    return Q
