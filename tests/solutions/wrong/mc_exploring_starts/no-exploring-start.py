"""common: The first action is greedy too."""

import numpy as np


def returns_of(episode, gamma):
    out = []
    g = 0.0
    for _, _, r in reversed(episode):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def mc_exploring_starts(env, n_episodes, gamma, rng):
    nS, nA = env.observation_space.n, env.action_space.n
    Q = np.zeros((nS, nA))
    N = np.zeros((nS, nA))
    for ep in range(n_episodes):
        s, _ = env.reset()
        a = int(np.argmax(Q[s]))
        episode = []
        while True:
            s2, r, terminated, truncated, _ = env.step(a)
            episode.append((s, a, r))
            if terminated or truncated:
                break
            s = s2
            a = int(np.argmax(Q[s]))
        seen = set()
        for (s, a, _), G in zip(episode, returns_of(episode, gamma)):
            if (s, a) not in seen:
                seen.add((s, a))
                N[s][a] += 1
                Q[s][a] += (G - Q[s][a]) / N[s][a]
    return Q
