"""common: The model keeps the first outcome of each pair."""
import numpy as np


def epsilon_greedy(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == np.max(q))))


def dyna_q(env, n_planning, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    model = {}

    def learn(state, action, reward, next_state, terminated):
        goal = reward if terminated else reward + gamma * Q[next_state].max()
        Q[state, action] += alpha * (goal - Q[state, action])

    for episode in range(n_episodes):
        state, _ = env.reset()
        done = False
        while not done:
            action = epsilon_greedy(Q[state], epsilon, rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            learn(state, action, reward, next_state, terminated)
            model.setdefault((state, action), (reward, next_state, terminated))
            pairs = list(model)
            for _ in range(n_planning):
                ps, pa = pairs[rng.integers(len(pairs))]
                learn(ps, pa, *model[ps, pa])
            state = next_state
    return Q
