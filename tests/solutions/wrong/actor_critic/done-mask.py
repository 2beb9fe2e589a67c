"""common: Truncation is treated as termination."""
import numpy as np


def softmax(z):
    ez = np.exp(z - np.max(z))
    return ez / ez.sum()


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


def actor_critic(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    theta = np.array(initial_theta, dtype=float)
    w = np.zeros(features.shape[1])
    for ep in range(n_episodes):
        s, _ = env.reset()
        I = 1.0
        done = False
        while not done:
            x = features[s]
            pi = softmax(x @ theta)
            a = draw(pi, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            v2 = 0.0 if done else features[s2] @ w
            delta = r + gamma * v2 - x @ w
            w += alpha_w * delta * x
            theta += alpha_theta * I * delta * np.outer(x, np.eye(len(pi))[a] - pi)
            I *= gamma
            s = s2
    return theta, w
