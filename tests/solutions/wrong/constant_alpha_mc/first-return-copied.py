"""subtle: The first return ever seen for a state is copied in whole instead of moving from zero."""

from collections import defaultdict


def play(env, policy, rng):
    episode = []
    s, _ = env.reset()
    done = False
    while not done:
        a = int(rng.choice(len(policy[s]), p=policy[s]))
        s2, r, terminated, truncated, _ = env.step(a)
        episode.append((s, a, r))
        done = terminated or truncated
        s = s2
    return episode


def constant_alpha_mc(env, policy, n_episodes, alpha, gamma, rng):
    V = defaultdict(float)
    for _ in range(n_episodes):
        G = 0.0
        for s, a, r in reversed(play(env, policy, rng)):
            G = r + gamma * G
            V[s] = (1 - alpha) * V.get(s, G) + alpha * G
    return dict(V)
