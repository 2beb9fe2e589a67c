"""subtle: The first action of each episode is still uniformly random, left over from exploring starts."""

from collections import defaultdict
import numpy as np


def pick(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(np.argmax(q))


def mc_control(env, n_episodes, epsilon, gamma, rng):
    nS, nA = env.observation_space.n, env.action_space.n
    Q = [[0.0] * nA for _ in range(nS)]
    returns = defaultdict(list)
    for ep in range(n_episodes):
        s, _ = env.reset()
        episode = []
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng) if episode else env.action_space.sample()
            s2, r, terminated, truncated, _ = env.step(a)
            episode.append((s, a, r))
            done = terminated or truncated
            s = s2
        pairs = [step[:2] for step in episode]
        G = 0.0
        for t in reversed(range(len(episode))):
            s, a, r = episode[t]
            G = gamma * G + r
            if (s, a) not in pairs[:t]:
                returns[s, a].append(G)
                Q[s][a] = sum(returns[s, a]) / len(returns[s, a])
    return Q
