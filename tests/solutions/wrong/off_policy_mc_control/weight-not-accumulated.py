"""subtle: The weight covers only the next step instead of all later steps."""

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
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    C = np.zeros_like(Q)
    for _ in range(n_episodes):
        episode = play(env, behavior, rng)
        G, W = 0.0, 1.0
        for s, a, r in reversed(episode):
            G = gamma * G + r
            C[s, a] += W
            Q[s, a] += W / C[s, a] * (G - Q[s, a])
            if a != np.argmax(Q[s]):
                break
            W = 1.0 / behavior[s, a]
    return Q
