"""common: Acts from Q1 alone."""
import numpy as np


def _choose(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == np.max(q))))


def double_q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q1 = np.zeros((env.observation_space.n, env.action_space.n))
    Q2 = Q1.copy()
    for ep in range(n_episodes):
        s, _ = env.reset()
        while True:
            a = _choose(Q1[s], epsilon, rng)
            s_next, rew, term, trunc, _ = env.step(a)
            heads = rng.random() < 0.5
            mine, other = (Q1, Q2) if heads else (Q2, Q1)
            future = 0.0 if term else other[s_next, np.argmax(mine[s_next])]
            mine[s, a] += alpha * (rew + gamma * future - mine[s, a])
            if term or trunc:
                break
            s = s_next
    return Q1, Q2
