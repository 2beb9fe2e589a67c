"""subtle: Episodes whose ratio times return is zero are not counted."""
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
        rho = np.prod([target[s, a] / behavior[s, a] for s, a, _ in steps])
        scaled.append(rho * G)
    return np.cumsum(scaled) / np.maximum(1, np.cumsum(np.array(scaled) != 0))
