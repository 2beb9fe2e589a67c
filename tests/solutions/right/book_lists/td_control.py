from exploration import epsilon_greedy_action


def sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for s in range(env.observation_space.n)]
    for episode in range(n_episodes):
        S, info = env.reset()
        A = epsilon_greedy_action(Q[S], epsilon, rng)
        while True:
            S2, R, terminated, truncated, info = env.step(A)
            if terminated:
                Q[S][A] = Q[S][A] + alpha * (R - Q[S][A])
                break
            A2 = epsilon_greedy_action(Q[S2], epsilon, rng)
            Q[S][A] = Q[S][A] + alpha * (R + gamma * Q[S2][A2] - Q[S][A])
            if truncated:
                break
            S, A = S2, A2
    return Q


def n_step_sarsa(env, n, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for s in range(env.observation_space.n)]
    for episode in range(n_episodes):
        s, info = env.reset()
        S, A, R = [s], [epsilon_greedy_action(Q[s], epsilon, rng)], [None]
        T = float("inf")
        t = 0
        while True:
            if t < T:
                s, r, terminated, truncated, info = env.step(A[t])
                S.append(s)
                R.append(r)
                if terminated or truncated:
                    T = t + 1
                if not terminated:
                    A.append(epsilon_greedy_action(Q[s], epsilon, rng))
            tau = t - n + 1
            if tau >= 0:
                h = min(tau + n, T)
                G = 0.0
                for i in range(tau + 1, h + 1):
                    G += gamma ** (i - tau - 1) * R[i]
                if tau + n < T or not terminated:
                    G += gamma ** (h - tau) * Q[S[h]][A[h]]
                Q[S[tau]][A[tau]] += alpha * (G - Q[S[tau]][A[tau]])
            if tau == T - 1:
                break
            t += 1
    return Q


def q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = [[0.0] * env.action_space.n for s in range(env.observation_space.n)]
    for episode in range(n_episodes):
        S, info = env.reset()
        while True:
            A = epsilon_greedy_action(Q[S], epsilon, rng)
            S2, R, terminated, truncated, info = env.step(A)
            best = 0.0 if terminated else max(Q[S2])
            Q[S][A] = Q[S][A] + alpha * (R + gamma * best - Q[S][A])
            S = S2
            if terminated or truncated:
                break
    print("Q[0] =", Q[0])
    return Q


if __name__ == "__main__":
    import gymnasium as gym

    q_learning(gym.make("CliffWalking-v1"), 100, 0.5, 0.1, 1.0, None)
