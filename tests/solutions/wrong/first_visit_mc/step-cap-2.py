"""subtle: Episodes are cut off after 1000 steps."""
from collections import defaultdict
import numpy as np


def sample(probs, rng):
    return int(rng.choice(len(probs), p=probs))


def play(env, policy, rng):
    episode = []
    s, _ = env.reset()
    done = False
    while not done and len(episode) < 1000:
        a = sample(policy[s], rng)
        s2, r, terminated, truncated, _ = env.step(a)
        episode.append((s, a, r))
        done = terminated or truncated
        s = s2
    return episode


def first_visit_mc(env, policy, n_episodes, gamma, rng):
    V = np.zeros(env.observation_space.n)
    N = defaultdict(int)
    for _ in range(n_episodes):
        episode = play(env, policy, rng)
        states = [step[0] for step in episode]
        G = 0.0
        for t in range(len(episode) - 1, -1, -1):
            s, a, r = episode[t]
            G = gamma * G + r
            if s not in states[:t]:
                N[s] += 1
                V[s] += (G - V[s]) / N[s]
    return V
