"""subtle: Weights close to zero are treated as zero."""
import random
import numpy as np


def draw(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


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
            if not np.isclose(W, 0):
                C[state, action] += W
                Q[state, action] += W / C[state, action] * (G - Q[state, action])
            W *= target[state, action] / behavior[state, action]
    return Q
