"""subtle: The first action of each episode is always greedy."""
import numpy as np


def pick(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == np.max(q))))


def semi_gradient_sarsa(env, tiles, n_tiles, n_episodes, alpha, epsilon, gamma, rng):
    w = np.zeros((n_tiles, env.action_space.n))
    for ep in range(n_episodes):
        active = list(tiles(env.reset()[0]))
        a = pick(w[active].sum(axis=0), 0.0, rng)
        done = False
        while not done:
            obs, r, term, trunc, _ = env.step(a)
            done = term or trunc
            following = list(tiles(obs))
            q2 = w[following].sum(axis=0)
            a2 = pick(q2, epsilon, rng)
            goal = r if term else r + gamma * q2[a2]
            w[active, a] += alpha * (goal - w[active, a].sum())
            active, a = following, a2
    return w
