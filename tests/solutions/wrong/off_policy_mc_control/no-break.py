"""common: It never stops at a non-greedy action."""
import numpy as np


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    C = np.zeros((env.observation_space.n, env.action_space.n))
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
        G, W = 0.0, 1.0
        for s, a, r in reversed(list(zip(states, actions, rewards))):
            G = gamma * G + r
            C[s][a] += W
            Q[s][a] += W / C[s][a] * (G - Q[s][a])
            W /= behavior[s, a]
    return Q
