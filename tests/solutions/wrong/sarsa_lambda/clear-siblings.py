"""subtle: The traces of the state's other actions are cleared."""
import numpy as np


def pick(q, epsilon, rng):
    best = q == q.max()
    chances = epsilon / len(q) + (1 - epsilon) * best / best.sum()
    return int(rng.choice(len(q), p=chances))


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
            E[s] = 0
            E[s, a] = 1
            Q += alpha * delta * E
            if term or trunc:
                break
            s, a = s2, a2
    return Q
