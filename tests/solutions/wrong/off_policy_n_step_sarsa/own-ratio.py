"""common: rho includes the visit's own action."""
import numpy as np


def _sample(p, rng):
    return int(rng.choice(len(p), p=p))


def off_policy_n_step_sarsa(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    q_table = np.zeros((env.observation_space.n, env.action_space.n))
    for ep in range(n_episodes):
        S = [env.reset()[0]]
        A = [_sample(behavior[S[0]], rng)]
        R = []
        while True:
            s_next, rew, term, trunc, _ = env.step(A[-1])
            S.append(s_next)
            R.append(rew)
            if not term:
                A.append(_sample(behavior[s_next], rng))
            if term or trunc:
                break
        T = len(R)
        for t in range(T):
            h = min(t + n, T)
            G = sum(gamma ** (i - t) * R[i] for i in range(t, h))
            if h < T or not term:
                G += gamma ** (h - t) * q_table[S[h], A[h]]
            rho = 1.0
            for i in range(t, min(h + 1, len(A))):
                rho *= target[S[i], A[i]] / behavior[S[i], A[i]]
            q_table[S[t], A[t]] += alpha * rho * (G - q_table[S[t], A[t]])
    return q_table
