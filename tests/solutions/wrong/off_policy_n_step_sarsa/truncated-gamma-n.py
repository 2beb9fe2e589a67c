"""subtle: Shortened returns after truncation discount the bootstrap by gamma**n."""
import numpy as np


def draw(p, rng):
    return int(rng.choice(len(p), p=p))


def off_policy_n_step_sarsa(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q = np.zeros((env.observation_space.n, env.action_space.n))
    for ep in range(n_episodes):
        S = [env.reset()[0]]
        A = [draw(behavior[S[0]], rng)]
        R = []
        while True:
            s2, r, term, trunc, _ = env.step(A[-1])
            S.append(s2)
            R.append(r)
            if not term:
                A.append(draw(behavior[s2], rng))
            if term or trunc:
                break
        T = len(R)
        for t in range(T):
            h = min(t + n, T)
            G = sum(gamma ** (i - t) * R[i] for i in range(t, h))
            if h < T or not term:
                G += gamma**n * Q[S[h], A[h]]
            rho = 1.0
            for i in range(t + 1, min(h + 1, len(A))):
                rho *= target[S[i], A[i]] / behavior[S[i], A[i]]
            Q[S[t], A[t]] += alpha * rho * (G - Q[S[t], A[t]])
    return Q
