"""subtle: Once the episode has terminated, the last full-length return before the end loses its bootstrap too."""
import random
import numpy as np


def draw(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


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
            if not (h >= T - 1 and terminated):
                G += gamma * np.dot(target[S[h]], Q[S[h]])
            for k in range(h - 1, t, -1):
                row = Q[S[k]].copy()
                row[A[k]] = G
                G = R[k - 1] + gamma * np.dot(target[S[k]], row)
            Q[S[t], A[t]] += alpha * (G - Q[S[t], A[t]])
    return Q
