"""subtle: Bootstraps when both flags are set."""
import numpy as np


def pick(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == np.max(q))))


def expected_sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    k = env.action_space.n
    Q = np.zeros((env.observation_space.n, k))
    for ep in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            p = np.full(k, epsilon / k)
            p[np.argmax(Q[s2])] += 1 - epsilon
            future = 0.0 if term and not trunc else p @ Q[s2]
            Q[s, a] += alpha * (r + gamma * future - Q[s, a])
            s = s2
    return Q
