"""common: Uses accumulating traces."""
import numpy as np


def pick(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == np.max(q))))


def sarsa_lambda(env, n_episodes, alpha, lam, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for ep in range(n_episodes):
        E = np.zeros(Q.shape)
        s, _ = env.reset()
        a = pick(Q[s], epsilon, rng)
        while True:
            s2, r, term, trunc, _ = env.step(a)
            a2 = pick(Q[s2], epsilon, rng)
            delta = r - Q[s, a]
            if not term:
                delta += gamma * Q[s2, a2]
            E *= gamma * lam
            E[s, a] += 1
            Q += alpha * delta * E
            if term or trunc:
                break
            s, a = s2, a2
    return Q
