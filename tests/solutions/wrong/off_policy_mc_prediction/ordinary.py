"""common: Uses ordinary instead of weighted importance sampling."""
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


def off_policy_mc_prediction(env, target, behavior, n_episodes, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    C = np.zeros_like(Q)
    for episode in range(n_episodes):
        steps = rollout(env, lambda state: behavior[state], rng)
        G, W = 0.0, 1.0
        for t in reversed(range(len(steps))):
            state, action, reward = steps[t]
            G = gamma * G + reward
            C[state, action] += 1
            Q[state, action] += (W * G - Q[state, action]) / C[state, action]
            W *= target[state, action] / behavior[state, action]
    return Q
