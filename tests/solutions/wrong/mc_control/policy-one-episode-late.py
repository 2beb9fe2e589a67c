"""subtle: The acting table is refreshed before the update, so it lags one episode behind."""

import numpy as np


def pick(q, epsilon, rng):
    q = np.asarray(q)
    best = q == q.max()
    p = epsilon / len(q) + (1 - epsilon) * best / best.sum()
    return int(np.random.choice(len(q), p=p))


def returns_of(episode, gamma):
    out = []
    g = 0.0
    for _, _, r in reversed(episode):
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def mc_control(env, n_episodes, epsilon, gamma, rng):
    nS, nA = env.observation_space.n, env.action_space.n
    Q = np.zeros((nS, nA))
    N = np.zeros((nS, nA))
    acting = Q.copy()
    for ep in range(n_episodes):
        s, _ = env.reset()
        episode = []
        done = False
        while not done:
            a = pick(acting[s], epsilon, rng)
            s2, r, terminated, truncated, _ = env.step(a)
            episode.append((s, a, r))
            done = terminated or truncated
            s = s2
        acting = Q.copy()
        seen = set()
        for (s, a, _), G in zip(episode, returns_of(episode, gamma)):
            if (s, a) not in seen:
                seen.add((s, a))
                N[s][a] += 1
                Q[s][a] += (G - Q[s][a]) / N[s][a]
    return Q
