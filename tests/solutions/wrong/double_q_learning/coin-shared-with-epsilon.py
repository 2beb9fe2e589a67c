"""subtle: One random number decides both exploration and the table to update."""
import numpy as np


def double_q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q1 = np.zeros((env.observation_space.n, env.action_space.n))
    Q2 = Q1.copy()
    for ep in range(n_episodes):
        s, _ = env.reset()
        while True:
            u = rng.random()
            a = int(rng.integers(Q1.shape[1]) if u < epsilon else np.argmax(Q1[s] + Q2[s]))
            s2, r, term, trunc, _ = env.step(a)
            heads = u < 0.5
            mine, other = (Q1, Q2) if heads else (Q2, Q1)
            future = 0.0 if term else other[s2, np.argmax(mine[s2])]
            mine[s, a] += alpha * (r + gamma * future - mine[s, a])
            if term or trunc:
                break
            s = s2
    return Q1, Q2
