"""common: Uses replacing traces."""
import numpy as np


def _sample(p, rng):
    return int(rng.choice(len(p), p=p))


def td_lambda(env, policy, n_episodes, alpha, lam, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for ep in range(n_episodes):
        z = np.zeros_like(V)
        s, _ = env.reset()
        done = False
        while not done:
            s_next, rew, term, trunc, _ = env.step(_sample(policy[s], rng))
            done = term or trunc
            td_error = rew + gamma * V[s_next] * (not term) - V[s]
            z *= gamma * lam
            z[s] = 1
            V += alpha * td_error * z
            s = s_next
    return V
