"""subtle: After an episode with ratio 0 the estimate is left at 0."""
import numpy as np

def play(env, policy, rng):
    steps = []
    s, _ = env.reset()
    while True:
        a = int(rng.choice(env.action_space.n, p=policy[s]))
        s2, r, terminated, truncated, _ = env.step(a)
        steps.append((s, a, r))
        if terminated or truncated:
            return steps
        s = s2

def weighted_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    out = np.zeros(n_episodes)
    num = den = 0.0
    for i in range(n_episodes):
        G, W = 0.0, 1.0
        for s, a, r in play(env, behavior, rng)[::-1]:
            G = r + gamma * G
            W *= target[s][a] / behavior[s][a]
        num += W * G
        den += W
        out[i] = num / den if W > 0 else 0.0
    return out
