"""common: The factor gamma**t is not reset between episodes."""
import random
import numpy as np


def softmax(z):
    z = z - z.max()
    return np.exp(z) / np.sum(np.exp(z))


def _sample(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def actor_critic(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    theta = np.array(initial_theta, dtype=float)
    w = np.zeros(features.shape[1])
    I = 1.0
    for ep in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            x = features[s]
            pi = softmax(x @ theta)
            a = _sample(pi, rng)
            s_next, rew, term, trunc, _ = env.step(a)
            done = term or trunc
            v2 = 0.0 if term else features[s_next] @ w
            td_error = rew + gamma * v2 - x @ w
            w += alpha_w * td_error * x
            theta += alpha_theta * I * td_error * np.outer(x, np.eye(len(pi))[a] - pi)
            I *= gamma
            s = s_next
    return theta, w
