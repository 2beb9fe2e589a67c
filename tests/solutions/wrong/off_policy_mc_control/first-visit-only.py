"""subtle: Only the first visit to each pair in an episode is updated."""

from collections import defaultdict
import numpy as np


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


def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    C = defaultdict(float)
    for _ in range(n_episodes):
        episode = play(env, behavior, rng)
        G, W = 0.0, 1.0
        for t in range(len(episode) - 1, -1, -1):
            s, a, r = episode[t]
            G = gamma * G + r
            if (s, a) not in [step[:2] for step in episode[:t]]:
                C[s, a] += W
                Q[s][a] += W / C[s, a] * (G - Q[s][a])
            if Q[s][a] < Q[s].max():
                break
            W = W / behavior[s][a]
    return dict(Q)
