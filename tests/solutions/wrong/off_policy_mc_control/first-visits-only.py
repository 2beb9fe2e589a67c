"""subtle: Only the first visit to each pair is updated."""
import random
import numpy as np


def draw(p, rng):
    return random.choices(range(len(p)), weights=list(p))[0]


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
        pairs = list(zip(states, actions))
        for t in reversed(range(len(pairs))):
            (s, a), r = pairs[t], rewards[t]
            G = gamma * G + r
            if (s, a) not in pairs[:t]:
                C[s][a] += W
                Q[s][a] += W / C[s][a] * (G - Q[s][a])
            if a != np.argmax(Q[s]):
                break
            W /= behavior[s, a]
    return Q
