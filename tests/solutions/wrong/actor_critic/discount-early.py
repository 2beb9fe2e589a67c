"""subtle: The discount is advanced before the update, giving gamma**(t + 1)."""
import numpy as np


def softmax(z):
    ez = np.exp(z - np.max(z))
    return ez / ez.sum()


def _sample(p, rng):
    return int(rng.choice(len(p), p=p))


def actor_critic(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    theta = np.array(initial_theta, dtype=float)
    w = np.zeros(features.shape[1])
    for ep in range(n_episodes):
        s, _ = env.reset()
        I = 1.0
        done = False
        while not done:
            x = features[s]
            pi = softmax(x @ theta)
            a = _sample(pi, rng)
            s_next, rew, term, trunc, _ = env.step(a)
            done = term or trunc
            v2 = 0.0 if term else features[s_next] @ w
            td_error = rew + gamma * v2 - x @ w
            w += alpha_w * td_error * x
            I *= gamma
            theta += alpha_theta * I * td_error * np.outer(x, np.eye(len(pi))[a] - pi)
            s = s_next
    return theta, w
