"""subtle: All errors of an episode are measured from V as it stood before the episode."""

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


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for _ in range(n_episodes):
        episode = play(env, policy, rng)
        old = V.copy()
        for (s, _, _), G in zip(episode, returns_of(episode, gamma)):
            V[s] += alpha * (G - old[s])
    return V
