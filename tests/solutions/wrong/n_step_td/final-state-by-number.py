"""subtle: The bootstrap is dropped whenever its state has the terminal observation's number."""
import numpy as np

def n_step_td(env, policy, n, n_episodes, alpha, gamma, rng):
    V = np.zeros(env.observation_space.n)
    for _ in range(n_episodes):
        S, R, term, trunc = [env.reset()[0]], [], False, False
        while not (term or trunc):
            s, r, term, trunc, _ = env.step(rng.choice(env.action_space.n, p=policy[S[-1]]))
            S.append(s)
            R.append(r)
        T = len(R)
        for t in range(T):
            end = min(t + n, T)
            G = sum(gamma ** (k - t) * R[k] for k in range(t, end))
            if not (term and S[end] == S[T]):
                G += gamma ** (end - t) * V[S[end]]
            V[S[t]] += alpha * (G - V[S[t]])
    return V
