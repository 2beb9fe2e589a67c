"""subtle: The softmax is recomputed inside the loop over the arms."""
import random
import numpy as np


def softmax(z):
    z = z - z.max()
    return np.exp(z) / np.sum(np.exp(z))


def draw(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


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
            b = np.mean(seen) if seen else reward
        for j in range(k):
            H[j] += alpha * (reward - b) * ((j == action) - softmax(H)[j])
        seen.append(reward)
    return H
