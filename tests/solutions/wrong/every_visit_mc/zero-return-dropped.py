"""subtle: Returns of exactly zero are not recorded."""
import numpy as np
from collections import defaultdict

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

def every_visit_mc(env, policy, n_episodes, gamma, rng):
    seen = defaultdict(list)
    for _ in range(n_episodes):
        g = 0.0
        for s, a, r in reversed(play(env, policy, rng)):
            g = gamma * g + r
            if g:
                seen[s].append(g)
    return {s: float(np.mean(list(gs))) for s, gs in seen.items()}
