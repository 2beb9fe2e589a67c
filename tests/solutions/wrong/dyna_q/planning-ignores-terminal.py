"""common: Planning bootstraps past termination."""
import numpy as np


def _choose(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == np.max(q))))


def dyna_q(env, n_planning, n_episodes, alpha, epsilon, gamma, rng):
    q_table = np.zeros((env.observation_space.n, env.action_space.n))
    model = {}

    def learn(s, a, rew, s_next, term):
        goal = rew if term else rew + gamma * q_table[s_next].max()
        q_table[s, a] += alpha * (goal - q_table[s, a])

    for ep in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = _choose(q_table[s], epsilon, rng)
            s_next, rew, term, trunc, _ = env.step(a)
            done = term or trunc
            learn(s, a, rew, s_next, term)
            model[s, a] = (rew, s_next, term)
            pairs = list(model)
            for _ in range(n_planning):
                ps, pa = pairs[rng.integers(len(pairs))]
                learn(ps, pa, *model[ps, pa][:2], False)
            s = s_next
    return q_table
