"""common: Delta keeps only the last state's change."""
import numpy as np

def value_iteration(P, R, gamma, tol):
    nS, nA = R.shape
    V = np.zeros(nS)
    while True:
        delta = 0.0
        for s in range(nS):
            v = max(R[s, a] + gamma * P[s, a].dot(V) for a in range(nA))
            delta = abs(v - V[s])
            V[s] = v
        if delta <= tol:
            break
    return np.argmax(R + gamma * P @ V, axis=1), V
