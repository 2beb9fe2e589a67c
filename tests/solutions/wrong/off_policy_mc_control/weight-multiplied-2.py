"""common: The weight is multiplied by the behavior chance."""
from collections import defaultdict
import numpy as np


def sample(probs, rng):
    return int(rng.choice(len(probs), p=probs))


def greedy(row, rng):
    return int(np.argmax(row))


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


def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    C = defaultdict(float)
    for _ in range(n_episodes):
        episode = play(env, behavior, rng)
        G, W = 0.0, 1.0
        for s, a, r in reversed(episode):
            G = gamma * G + r
            C[s, a] += W
            Q[s][a] += W / C[s, a] * (G - Q[s][a])
            if a != greedy(Q[s], rng):
                break
            W *= behavior[s, a]
    return Q
