"""common: Truncation is treated as termination."""
import random
import numpy as np


def draw(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def n_step_tree_backup(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for ep in range(n_episodes):
        S, A, R = [env.reset()[0]], [], []
        term = trunc = False
        while not (term or trunc):
            A.append(draw(behavior[S[-1]], rng))
            s2, r, term, trunc, _ = env.step(A[-1])
            S.append(s2)
            R.append(r)
        T = len(R)
        for t in range(T):
            h = min(t + n, T)
            G = R[h - 1]
            if h < T:
                G += gamma * np.dot(target[S[h]], Q[S[h]])
            for k in range(h - 1, t, -1):
                row = Q[S[k]].copy()
                row[A[k]] = G
                G = R[k - 1] + gamma * np.dot(target[S[k]], row)
            Q[S[t], A[t]] += alpha * (G - Q[S[t], A[t]])
    return Q
