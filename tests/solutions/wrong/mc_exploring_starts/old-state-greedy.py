"""common: The next action is greedy in the previous state."""
import numpy as np

def mc_exploring_starts(env, n_episodes, gamma, rng):
    nS, nA = env.observation_space.n, env.action_space.n
    Q = np.zeros((nS, nA))
    N = np.zeros((nS, nA))
    for _ in range(n_episodes):
        s, _ = env.reset()
        a = int(rng.integers(nA))
        pairs, rewards, done = [], [], False
        while not done:
            s2, r, term, trunc, _ = env.step(a)
            pairs.append((s, a))
            rewards.append(r)
            done = term or trunc
            s, a = s2, int(np.argmax(Q[s]))
        G = 0.0
        for t in range(len(pairs) - 1, -1, -1):
            G = gamma * G + rewards[t]
            if pairs[t] not in pairs[:t]:
                N[pairs[t]] += 1
                Q[pairs[t]] += (G - Q[pairs[t]]) / N[pairs[t]]
    return Q
