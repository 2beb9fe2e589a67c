import numpy as np

from ._sampling import cdf, invert, q_shape, start, uniforms
from .exploration import epsilon_greedy_action, soften
from .returns import n_step_return


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    return n_step_sarsa(env, 1, n_episodes, alpha, epsilon, gamma, rng)


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    Q, u = np.zeros(q_shape(env), np.float32), uniforms(rng)

    def pair(s):
        return s, invert(cdf(soften(Q[s], epsilon)), u)

    for _ in range(n_episodes):
        X, R, updated, done = [pair(start(env, rng))], [], 0, False
        while not done:
            s, r, term, trunc, _ = env.step(X[-1][1])
            done = term or trunc
            R.append(r)
            if not term:
                X.append(pair(s))
            for t in range(updated, len(R) if done else len(R) - n + 1):
                G = n_step_return(R[t:], 0.0 if term else Q[X[-1]], gamma)
                Q[X[t]] += alpha * (G - Q[X[t]])
                updated = t + 1
    return Q


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros(q_shape(env), np.float32)
    for _ in range(n_episodes):
        s, done = start(env, rng), False
        while not done:
            a = epsilon_greedy_action(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            Q[s, a] += alpha * (r + gamma * (not term) * Q[s2].max() - Q[s, a])
            s, done = s2, term or trunc
    return Q
