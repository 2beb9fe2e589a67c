"""subtle: Episodes shorter than n are dropped without updates."""
import numpy as np

def chances(row, eps):
    p = np.full(len(row), eps / len(row))
    p[np.argmax(row)] += 1 - eps
    return p

def draw(row, eps, rng):
    return int(rng.choice(len(row), p=chances(row, eps)))

def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for _ in range(n_episodes):
        S = [env.reset()[0]]
        A = [draw(Q[S[0]], epsilon, rng)]
        R = [0.0]
        T, t, ended = float("inf"), 0, False
        while True:
            if t < T:
                s, r, term, trunc, _ = env.step(A[t])
                S.append(s)
                R.append(r)
                A.append(draw(Q[s], epsilon, rng))
                if term or trunc:
                    T, ended = t + 1, term
            tau = t - n + 1
            if tau >= 0:
                h = min(tau + n, T)
                G = sum(gamma ** (i - tau - 1) * R[i] for i in range(tau + 1, h + 1))
                if h < T or not ended:
                    G += gamma ** (h - tau) * Q[S[h], A[h]]
                Q[S[tau], A[tau]] += alpha * (G - Q[S[tau], A[tau]])
            if tau == T - 1 or T < n:
                break
            t += 1
    return Q
