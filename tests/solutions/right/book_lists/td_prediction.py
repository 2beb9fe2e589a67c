from exploration import draw


def td0(env, policy, n_episodes, alpha, gamma, rng):
    V = [0.0] * env.observation_space.n
    for episode in range(n_episodes):
        S, info = env.reset()
        while True:
            S2, R, terminated, truncated, info = env.step(draw(policy[S]))
            if terminated:
                V[S] = V[S] + alpha * (R - V[S])
            else:
                V[S] = V[S] + alpha * (R + gamma * V[S2] - V[S])
            S = S2
            if terminated or truncated:
                break
    return V


def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    V = [0.0] * env.observation_space.n
    for episode in range(n_episodes):
        s, info = env.reset()
        S, R = [s], [None]
        T = float("inf")
        t = 0
        while True:
            if t < T:
                s, r, terminated, truncated, info = env.step(draw(policy[S[t]]))
                S.append(s)
                R.append(r)
                if terminated or truncated:
                    T = t + 1
            tau = t - n + 1
            if tau >= 0:
                h = min(tau + n, T)
                G = 0.0
                for i in range(tau + 1, h + 1):
                    G += gamma ** (i - tau - 1) * R[i]
                if tau + n < T or not terminated:
                    G += gamma ** (h - tau) * V[S[h]]
                V[S[tau]] = V[S[tau]] + alpha * (G - V[S[tau]])
            if tau == T - 1:
                break
            t += 1
    return V
