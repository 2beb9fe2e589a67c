"""subtle: The stable flag is reset for every state, so only the last state decides."""
import numpy as np

def evaluate(P, R, pi, gamma, tol):
    idx = np.arange(len(R))
    V = np.zeros(len(R))
    while True:
        new = R[idx, pi] + gamma * P[idx, pi] @ V
        if np.max(np.abs(new - V)) <= tol:
            return new
        V = new

def policy_iteration(P, R, gamma, tol):
    pi = np.zeros(len(R), dtype=int)
    while True:
        V = evaluate(P, R, pi, gamma, tol)
        Q = R + gamma * P @ V
        for s in range(len(R)):
            stable = True
            best = int(np.argmax(Q[s]))
            if Q[s, best] > Q[s, pi[s]] + 1e-11:
                pi[s] = best
                stable = False
        if stable:
            break
    return pi, V
