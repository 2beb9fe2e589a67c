"""common: The recursion goes through the steps forward."""
import numpy as np


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


def n_step_tree_backup(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for episode in range(n_episodes):
        S, A, R = [env.reset()[0]], [], []
        terminated = truncated = False
        while not (terminated or truncated):
            A.append(draw(behavior[S[-1]], rng))
            next_state, reward, terminated, truncated, _ = env.step(A[-1])
            S.append(next_state)
            R.append(reward)
        T = len(R)
        for t in range(T):
            h = min(t + n, T)
            G = R[h - 1]
            if not (h == T and terminated):
                G += gamma * np.dot(target[S[h]], Q[S[h]])
            for k in range(t + 1, h):
                row = Q[S[k]].copy()
                row[A[k]] = G
                G = R[k - 1] + gamma * np.dot(target[S[k]], row)
            Q[S[t], A[t]] += alpha * (G - Q[S[t], A[t]])
    return Q
