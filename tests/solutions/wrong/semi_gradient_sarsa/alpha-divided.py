"""common: Divides alpha by the number of tilings again."""
import numpy as np


def _choose(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == np.max(q))))


def semi_gradient_sarsa(env, tiles, n_tiles, n_episodes, alpha, epsilon, gamma, rng):
    w = np.zeros((n_tiles, env.action_space.n))
    for ep in range(n_episodes):
        active = list(tiles(env.reset()[0]))
        a = _choose(w[active].sum(axis=0), epsilon, rng)
        done = False
        while not done:
            obs, rew, term, trunc, _ = env.step(a)
            done = term or trunc
            following = list(tiles(obs))
            q2 = w[following].sum(axis=0)
            a_next = _choose(q2, epsilon, rng)
            goal = rew if term else rew + gamma * q2[a_next]
            w[active, a] += alpha / len(active) * (goal - w[active, a].sum())
            active, a = following, a_next
    return w
