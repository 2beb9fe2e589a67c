"""common: The taken action counts with both its Q and its return."""
import numpy as np


def _sample(p, rng):
    return int(rng.choice(len(p), p=p))


def n_step_tree_backup(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    q_table = np.zeros((env.observation_space.n, env.action_space.n))
    for ep in range(n_episodes):
        S, A, R = [env.reset()[0]], [], []
        term = trunc = False
        while not (term or trunc):
            A.append(_sample(behavior[S[-1]], rng))
            s_next, rew, term, trunc, _ = env.step(A[-1])
            S.append(s_next)
            R.append(rew)
        T = len(R)
        for t in range(T):
            h = min(t + n, T)
            G = R[h - 1]
            if not (h == T and term):
                G += gamma * np.dot(target[S[h]], q_table[S[h]])
            for k in range(h - 1, t, -1):
                row = q_table[S[k]].copy()
                row[A[k]] += G
                G = R[k - 1] + gamma * np.dot(target[S[k]], row)
            q_table[S[t], A[t]] += alpha * (G - q_table[S[t], A[t]])
    return q_table
