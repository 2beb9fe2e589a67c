"""subtle: Planning pairs are drawn without replacement."""
import numpy as np


def pick(q, epsilon, rng):
    if rng.random() < epsilon:
        return int(rng.integers(len(q)))
    return int(rng.choice(np.flatnonzero(q == np.max(q))))


def dyna_q(env, n_planning, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    model = {}

    def learn(s, a, r, s2, term):
        goal = r if term else r + gamma * Q[s2].max()
        Q[s, a] += alpha * (goal - Q[s, a])

    for ep in range(n_episodes):
        s, _ = env.reset()
        done = False
        while not done:
            a = pick(Q[s], epsilon, rng)
            s2, r, term, trunc, _ = env.step(a)
            done = term or trunc
            learn(s, a, r, s2, term)
            model[s, a] = (r, s2, term)
            pairs = list(model)
            for j in rng.permutation(len(pairs))[:n_planning]:
                ps, pa = pairs[j]
                learn(ps, pa, *model[ps, pa])
            s = s2
    return Q
