"""subtle: Returns are averaged within each episode first, and those means are averaged."""

from collections import defaultdict
import numpy as np


def play(env, policy, rng):
    episode = []
    s, _ = env.reset()
    done = False
    while not done:
        a = int(rng.choice(len(policy[s]), p=policy[s]))
        s2, r, terminated, truncated, _ = env.step(a)
        episode.append((s, a, r))
        done = terminated or truncated
        s = s2
    return episode


def returns_of(episode, gamma):
    out = []
    g = 0.0
    for _, _, r in reversed(episode):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def every_visit_mc(env, policy, n_episodes, gamma, rng):
    total = np.zeros(env.observation_space.n)
    count = np.zeros(env.observation_space.n)
    for _ in range(n_episodes):
        episode = play(env, policy, rng)
        mine = defaultdict(list)
        for (s, _, _), G in zip(episode, returns_of(episode, gamma)):
            mine[s].append(G)
        for s in mine:
            total[s] += np.mean(mine[s])
            count[s] += 1
    return total / np.maximum(count, 1)
