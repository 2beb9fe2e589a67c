"""common: A reward's weight omits its own step's ratio."""
import numpy as np


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


def rollout(env, chances, rng):
    steps = []
    state, _ = env.reset()
    while True:
        action = draw(chances(state), rng)
        next_state, reward, terminated, truncated, _ = env.step(action)
        steps.append((state, action, reward))
        if terminated or truncated:
            return steps
        state = next_state


def per_decision_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    totals = []
    for episode in range(n_episodes):
        steps = rollout(env, lambda state: behavior[state], rng)
        rho = 1.0
        G = 0.0
        for t, (state, action, reward) in enumerate(steps):
            G += gamma**t * rho * reward
            rho *= target[state, action] / behavior[state, action]
        totals.append(G)
    return np.cumsum(totals) / np.arange(1, n_episodes + 1)
