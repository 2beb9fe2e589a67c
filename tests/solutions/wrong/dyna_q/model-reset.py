"""common: The model is emptied every episode."""
import numpy as np


def epsilon_greedy(q, epsilon, rng):
    best = q == q.max()
    chances = epsilon / len(q) + (1 - epsilon) * best / best.sum()
    return int(rng.choice(len(q), p=chances))


def dyna_q(env, n_planning, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    model = {}

    def learn(state, action, reward, next_state, terminated):
        goal = reward if terminated else reward + gamma * Q[next_state].max()
        Q[state, action] += alpha * (goal - Q[state, action])

    for episode in range(n_episodes):
        state, _ = env.reset()
        done = False
        model.clear()
        while not done:
            action = epsilon_greedy(Q[state], epsilon, rng)
            next_state, reward, terminated, truncated, _ = env.step(action)
            done = terminated or truncated
            learn(state, action, reward, next_state, terminated)
            model[state, action] = (reward, next_state, terminated)
            pairs = list(model)
            for _ in range(n_planning):
                ps, pa = pairs[rng.integers(len(pairs))]
                learn(ps, pa, *model[ps, pa])
            state = next_state
    return Q
