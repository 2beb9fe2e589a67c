"""common: The other table selects and the updated table evaluates."""
import numpy as np


def pick(q, epsilon, rng):
    best = q == q.max()
    chances = epsilon / len(q) + (1 - epsilon) * best / best.sum()
    return int(rng.choice(len(q), p=chances))


def double_q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q1 = np.zeros((env.observation_space.n, env.action_space.n))
    Q2 = Q1.copy()
    for ep in range(n_episodes):
        s, _ = env.reset()
        while True:
            a = pick(Q1[s] + Q2[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            heads = rng.random() < 0.5
            mine, other = (Q1, Q2) if heads else (Q2, Q1)
            future = 0.0 if term else mine[s2, np.argmax(other[s2])]
            mine[s, a] += alpha * (r + gamma * future - mine[s, a])
            if term or trunc:
                break
            s = s2
    return Q1, Q2
