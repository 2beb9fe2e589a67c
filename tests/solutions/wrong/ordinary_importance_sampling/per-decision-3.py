"""subtle: Each reward is weighted by the ratio up to its step rather than that of the whole episode."""
import numpy as np


def draw(p, rng):
    u = np.random.rand()
    for a, chance in enumerate(p):
        u -= chance
        if u < 0:
            return a
    return int(np.argmax(p))


def ordinary_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    estimates = []
    total, count = 0.0, 0
    for episode in range(n_episodes):
        states, actions, rewards = [], [], []
        state, _ = env.reset()
        done = False
        while not done:
            action = draw(behavior[state], rng)
            states.append(state)
            actions.append(action)
            state, reward, terminated, truncated, _ = env.step(action)
            rewards.append(reward)
            done = terminated or truncated
        rho = 1.0
        for t, (s, a) in enumerate(zip(states, actions)):
            rho *= target[s, a] / behavior[s, a]
            total += rho * gamma**t * rewards[t]
        count += 1
        estimates.append(total / count if count else 0.0)
    return np.array(estimates)
