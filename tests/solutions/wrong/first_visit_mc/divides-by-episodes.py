"""common: Returns are divided by n_episodes rather than by the episodes that visited the state."""

import random
from collections import defaultdict


def play(env, policy, rng):
    episode = []
    s, _ = env.reset()
    while True:
        a = random.choices(range(env.action_space.n), weights=policy[s])[0]
        s2, r, terminated, truncated, _ = env.step(a)
        episode.append((s, a, r))
        if terminated or truncated:
            return episode
        s = s2


def returns_of(episode, gamma):
    out = []
    g = 0.0
    for _, _, r in reversed(episode):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    returns = defaultdict(list)
    for _ in range(n_episodes):
        episode = play(env, policy, rng)
        seen = set()
        for (s, a, r), G in zip(episode, returns_of(episode, gamma)):
            if s not in seen:
                seen.add(s)
                returns[s].append(G)
    return {s: sum(g) / n_episodes for s, g in returns.items()}
