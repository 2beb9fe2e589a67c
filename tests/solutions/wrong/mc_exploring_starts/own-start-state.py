"""common: It draws its own start state and ignores the one that reset returned."""

import random
from collections import defaultdict


def mc_exploring_starts(env, n_episodes, gamma, rng):
    nS, nA = env.observation_space.n, env.action_space.n
    Q = [[0.0] * nA for _ in range(nS)]
    returns = defaultdict(list)
    for ep in range(n_episodes):
        env.reset()
        s = random.randrange(nS)
        a = env.action_space.sample()
        episode = []
        while True:
            s2, r, terminated, truncated, _ = env.step(a)
            episode.append((s, a, r))
            if terminated or truncated:
                break
            s = s2
            a = Q[s].index(max(Q[s]))
        pairs = [step[:2] for step in episode]
        G = 0.0
        for t in reversed(range(len(episode))):
            s, a, r = episode[t]
            G = gamma * G + r
            if (s, a) not in pairs[:t]:
                returns[s, a].append(G)
                Q[s][a] = sum(returns[s, a]) / len(returns[s, a])
    return Q
