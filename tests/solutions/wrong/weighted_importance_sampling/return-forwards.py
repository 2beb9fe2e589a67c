"""common: The backward return recursion is run forwards."""
import numpy as np


def sample(probs, rng):
    return int(rng.choice(len(probs), p=probs))


def play(env, policy, rng):
    episode = []
    s, _ = env.reset()
    done = False
    while not done:
        a = sample(policy[s], rng)
        s2, r, terminated, truncated, _ = env.step(a)
        episode.append((s, a, r))
        done = terminated or truncated
        s = s2
    return episode


def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    estimates = []
    total, weight = 0.0, 0.0
    for i in range(n_episodes):
        episode = play(env, behavior, rng)
        rho, G = 1.0, 0.0
        for t, (s, a, r) in enumerate(episode):
            rho *= target[s, a] / behavior[s, a]
            G = gamma * G + r
        total += rho * G
        weight += rho
        estimates.append(total / weight if weight > 0 else 0.0)
    return np.array(estimates)
