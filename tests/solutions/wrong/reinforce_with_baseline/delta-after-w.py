"""common: The policy uses a delta recomputed after the update of w."""
import numpy as np


def softmax(z):
    ez = np.exp(z - np.max(z))
    return ez / ez.sum()


def _sample(p, rng):
    return int(rng.choice(len(p), p=p))


def play_episode(env, chances, rng):
    trajectory = []
    s, _ = env.reset()
    while True:
        a = _sample(chances(s), rng)
        s_next, rew, term, trunc, _ = env.step(a)
        trajectory.append((s, a, rew))
        if term or trunc:
            return trajectory
        s = s_next


def returns_of(trajectory, gamma):
    out, g = [], 0.0
    for _, _, rew in reversed(trajectory):
        g = rew + gamma * g
        out.append(g)
    return out[::-1]


def reinforce_with_baseline(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    theta = initial_theta.astype(float)
    w = np.zeros(len(theta))
    for ep in range(n_episodes):
        trajectory = play_episode(env, lambda s: softmax(features[s] @ theta), rng)
        G = returns_of(trajectory, gamma)
        for t in range(len(trajectory)):
            s, a, _ = trajectory[t]
            x = features[s]
            td_error = G[t] - x @ w
            w += alpha_w * td_error * x
            grad = np.outer(x, np.eye(theta.shape[1])[a] - softmax(x @ theta))
            theta += alpha_theta * gamma**t * (G[t] - x @ w) * grad
    return theta, w
