"""common: Uses the Q-learning target."""
import numpy as np


def pick(q, epsilon, rng):
    best = q == q.max()
    chances = epsilon / len(q) + (1 - epsilon) * best / best.sum()
    return int(rng.choice(len(q), p=chances))


def semi_gradient_sarsa(env, tiles, n_tiles, n_episodes, alpha, epsilon, gamma, rng):
    w = np.zeros((n_tiles, env.action_space.n))
    for ep in range(n_episodes):
        active = list(tiles(env.reset()[0]))
        a = pick(w[active].sum(axis=0), epsilon, rng)
        done = False
        while not done:
            obs, r, term, trunc, _ = env.step(a)
            done = term or trunc
            following = list(tiles(obs))
            q2 = w[following].sum(axis=0)
            a2 = pick(q2, epsilon, rng)
            goal = r if term else r + gamma * q2.max()
            w[active, a] += alpha * (goal - w[active, a].sum())
            active, a = following, a2
    return w
