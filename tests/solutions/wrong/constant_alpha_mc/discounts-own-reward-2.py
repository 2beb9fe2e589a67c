"""common: The immediate reward is discounted too."""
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


def returns_of(episode, gamma):
    out, g = [], 0.0
    for _, _, r in reversed(episode):
        g = gamma * (r + g)
        out.append(g)
    return out[::-1]


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    V = [0.0] * env.observation_space.n
    for _ in range(n_episodes):
        episode = play(env, policy, rng)
        visits = zip([step[0] for step in episode], returns_of(episode, gamma))
        for s, G in visits:
            V[s] += alpha * (G - V[s])
    return V
