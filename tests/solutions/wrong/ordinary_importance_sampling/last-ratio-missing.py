"""common: The last step is left out of the ratio."""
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

def ordinary_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    scaled = []
    for _ in range(n_episodes):
        steps = play(env, behavior, rng)
        G = sum(gamma ** t * r for t, (_, _, r) in enumerate(steps))
        rho = np.prod([target[s, a] / behavior[s, a] for s, a, _ in steps[:-1]])
        scaled.append(rho * G)
    return np.cumsum(scaled) / np.arange(1, n_episodes + 1)
