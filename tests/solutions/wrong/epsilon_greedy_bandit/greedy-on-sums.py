"""subtle: The greedy arm is chosen by total reward instead of mean reward."""
import numpy as np


def pick(q, epsilon, rng):
    best = q == q.max()
    chances = epsilon / len(q) + (1 - epsilon) * best / best.sum()
    return int(rng.choice(len(q), p=chances))


def epsilon_greedy_bandit(env, n_episodes, epsilon, rng):
    k = env.action_space.n
    Q = np.zeros(k)
    N = np.zeros(k)
    for ep in range(n_episodes):
        env.reset()
        a = pick(Q * N, epsilon, rng)
        r = env.step(a)[1]
        N[a] += 1
        Q[a] += (r - Q[a]) / N[a]
    return Q
