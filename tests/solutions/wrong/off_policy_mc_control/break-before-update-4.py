"""common: It stops at a non-greedy action before updating that visit."""
import numpy as np


def draw(p, rng):
    u = np.random.rand()
    for a, chance in enumerate(p):
        u -= chance
        if u < 0:
            return a
    return int(np.argmax(p))


def off_policy_mc_control(env, behavior, n_episodes, gamma, rng):
    Q = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
    C = [[0.0] * env.action_space.n for _ in range(env.observation_space.n)]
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
            if a != np.argmax(Q[s]):
                break
            C[s][a] += W
            Q[s][a] += W / C[s][a] * (G - Q[s][a])
            W /= behavior[s, a]
    return Q
