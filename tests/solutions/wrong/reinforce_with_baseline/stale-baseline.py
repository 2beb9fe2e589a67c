"""subtle: The baselines are all computed before the updates of the episode."""
import numpy as np


def softmax(z):
    ez = np.exp(z - np.max(z))
    return ez / ez.sum()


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


def returns_of(steps, gamma):
    out, g = [], 0.0
    for _, _, reward in reversed(steps):
        g = reward + gamma * g
        out.append(g)
    return out[::-1]


def reinforce_with_baseline(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    theta = initial_theta.astype(float)
    w = np.zeros(len(theta))
    for episode in range(n_episodes):
        steps = rollout(env, lambda state: softmax(features[state] @ theta), rng)
        G = returns_of(steps, gamma)
        baselines = features @ w
        for t in range(len(steps)):
            state, action, _ = steps[t]
            x = features[state]
            delta = G[t] - baselines[state]
            w += alpha_w * delta * x
            grad = np.outer(x, np.eye(theta.shape[1])[action] - softmax(x @ theta))
            theta += alpha_theta * gamma**t * delta * grad
    return theta, w
