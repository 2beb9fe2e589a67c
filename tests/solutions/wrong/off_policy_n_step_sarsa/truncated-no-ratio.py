"""subtle: The action drawn after truncation gives its value but not its ratio."""
import random
import numpy as np


def draw(p, rng):
    return random.choices(range(len(p)), weights=p)[0]


def off_policy_n_step_sarsa(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for episode in range(n_episodes):
        S = [env.reset()[0]]
        A = [draw(behavior[S[0]], rng)]
        R = []
        while True:
            next_state, reward, terminated, truncated, _ = env.step(A[-1])
            S.append(next_state)
            R.append(reward)
            if not terminated:
                A.append(draw(behavior[next_state], rng))
            if terminated or truncated:
                break
        T = len(R)
        for t in range(T):
            h = min(t + n, T)
            G = sum(gamma ** (i - t) * R[i] for i in range(t, h))
            if h < T or not terminated:
                G += gamma ** (h - t) * Q[S[h], A[h]]
            rho = 1.0
            for i in range(t + 1, min(h + 1, T)):
                rho *= target[S[i], A[i]] / behavior[S[i], A[i]]
            Q[S[t], A[t]] += alpha * rho * (G - Q[S[t], A[t]])
    return Q
