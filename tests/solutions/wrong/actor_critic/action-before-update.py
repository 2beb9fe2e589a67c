"""subtle: The next action is drawn before the updates."""
import random
import numpy as np


def softmax(z):
    z = z - z.max()
    return np.exp(z) / np.sum(np.exp(z))


def draw(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def actor_critic(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    theta = np.array(initial_theta, dtype=float)
    w = np.zeros(features.shape[1])
    for ep in range(n_episodes):
        s, _ = env.reset()
        I = 1.0
        a = draw(softmax(features[s] @ theta), rng)
        done = False
        while not done:
            x = features[s]
            pi = softmax(x @ theta)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            v2 = 0.0 if term else features[s2] @ w
            delta = r + gamma * v2 - x @ w
            a2 = draw(softmax(features[s2] @ theta), rng)
            w += alpha_w * delta * x
            theta += alpha_theta * I * delta * np.outer(x, np.eye(len(pi))[a] - pi)
            I *= gamma
            s, a = s2, a2
    return theta, w
