"""subtle: One epsilon-greedy action is drawn per state for a whole episode, so repeats are not fresh draws."""

import random
import numpy as np


def pick(q, epsilon, rng):
    if random.random() < epsilon:
        return random.randrange(len(q))
    best = max(q)
    return random.choice([i for i, v in enumerate(q) if v == best])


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
    for ep in range(n_episodes):
        s, _ = env.reset()
        episode = []
        done = False
        plan = [pick(row, epsilon, rng) for row in Q]
        while not done:
            a = plan[s]
            s2, r, terminated, truncated, _ = env.step(a)
            episode.append((s, a, r))
            done = terminated or truncated
            s = s2
        seen = set()
        for (s, a, _), G in zip(episode, returns_of(episode, gamma)):
            if (s, a) not in seen:
                seen.add((s, a))
                N[s][a] += 1
                Q[s][a] += (G - Q[s][a]) / N[s][a]
    return Q
