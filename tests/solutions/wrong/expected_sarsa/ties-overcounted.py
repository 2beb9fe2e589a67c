"""subtle: Every tied best action gets the full 1 - epsilon."""
import numpy as np


def _choose(q, epsilon, rng):
    best = q == q.max()
    chances = epsilon / len(q) + (1 - epsilon) * best / best.sum()
    return int(rng.choice(len(q), p=chances))


def expected_sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    k = env.action_space.n
    q_table = np.zeros((env.observation_space.n, k))
    for ep in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = _choose(q_table[s], epsilon, rng)
            s_next, rew, term, trunc, _ = env.step(a)
            done = term or trunc
            p = np.full(k, epsilon / k)
            p[q_table[s_next] == q_table[s_next].max()] += 1 - epsilon
            future = 0.0 if term else p @ q_table[s_next]
            q_table[s, a] += alpha * (rew + gamma * future - q_table[s, a])
            s = s_next
    return q_table
