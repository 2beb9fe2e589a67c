"""subtle: A state whose actions all loop back to it is skipped as terminal, even if it pays rewards."""
import numpy as np

def value_iteration(P, R, gamma, tol):
    nS, nA = R.shape
    V = np.zeros(nS)
    while True:
        delta = 0.0
        for s in range(nS):
            if np.all(P[s, :, s] == 1):
                continue
            v = max(R[s, a] + gamma * P[s, a].dot(V) for a in range(nA))
            delta = max(delta, abs(v - V[s]))
            V[s] = v
        if delta <= tol:
            break
    return np.argmax(R + gamma * P @ V, axis=1), V
