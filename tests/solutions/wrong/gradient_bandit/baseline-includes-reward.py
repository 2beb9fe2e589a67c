"""common: The baseline includes the reward just received."""
import numpy as np


def softmax(z):
    ez = np.exp(z - np.max(z))
    return ez / ez.sum()


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


def gradient_bandit(env, n_episodes, alpha, use_baseline, rng):
    k = env.action_space.n
    H = np.zeros(k)
    seen = []
    for episode in range(n_episodes):
        env.reset()
        pi = softmax(H)
        action = draw(pi, rng)
        reward = env.step(action)[1]
        b = 0.0
        if use_baseline:
            b = np.mean(seen + [reward])
        H += alpha * (reward - b) * (np.eye(k)[action] - pi)
        seen.append(reward)
    return H
