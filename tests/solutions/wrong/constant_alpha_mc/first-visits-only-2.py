"""common: Only first visits are updated."""
import numpy as np


def sample(probs, rng):
    u = np.random.rand()
    for a, p in enumerate(probs):
        u -= p
        if u < 0:
            return a
    return int(np.argmax(probs))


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
        g = r + gamma * g
        out.append(g)
    return out[::-1]


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for _ in range(n_episodes):
        episode = play(env, policy, rng)
        visits = zip([step[0] for step in episode], returns_of(episode, gamma))
        seen = set()
        for s, G in visits:
            if s in seen:
                continue
            seen.add(s)
            V[s] += alpha * (G - V[s])
    return V
