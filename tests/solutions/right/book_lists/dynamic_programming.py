"""Chapter 4, box by box. Model-written, in the style of a student who copies the book."""

import random


def backup(P, R, V, gamma, s, a):
    total = 0.0
    for s2 in range(len(P)):
        total += float(P[s][a][s2]) * float(V[s2])
    return float(R[s][a]) + gamma * total


def action_values(P, R, V, gamma):
    Q = []
    for s in range(len(R)):
        Q.append([backup(P, R, V, gamma, s, a) for a in range(len(R[s]))])
    return Q


def policy_evaluation(P, R, policy, gamma, tol):
    V = [0.0] * len(R)
    sweeps = 0
    while True:
        delta = 0.0
        for s in range(len(R)):
            v = V[s]
            new = 0.0
            for a in range(len(R[s])):
                new += float(policy[s][a]) * backup(P, R, V, gamma, s, a)
            V[s] = new
            delta = max(delta, abs(v - V[s]))
        sweeps += 1
        if delta <= tol:
            print("policy evaluation took", sweeps, "sweeps")
            return V


def policy_iteration(P, R, gamma, tol):
    # 1. Initialization
    V = [0.0] * len(R)
    pi = [random.randrange(len(R[s])) for s in range(len(R))]
    while True:
        # 2. Policy evaluation
        while True:
            delta = 0.0
            for s in range(len(R)):
                v = V[s]
                V[s] = backup(P, R, V, gamma, s, pi[s])
                delta = max(delta, abs(v - V[s]))
            if delta <= tol:
                break
        # 3. Policy improvement (exercise 4.4: do not switch between equals)
        policy_stable = True
        for s in range(len(R)):
            q = [backup(P, R, V, gamma, s, a) for a in range(len(R[s]))]
            if max(q) - q[pi[s]] > 1e-13 * abs(max(q)):
                pi[s] = random.choice([a for a in range(len(q)) if q[a] == max(q)])
                policy_stable = False
        if policy_stable:
            return pi, V


def value_iteration(P, R, gamma, tol):
    V = [0.0] * len(R)
    while True:
        delta = 0.0
        for s in range(len(R)):
            v = V[s]
            V[s] = max(backup(P, R, V, gamma, s, a) for a in range(len(R[s])))
            delta = max(delta, abs(v - V[s]))
        if delta <= tol:
            break
    pi = []
    for q in action_values(P, R, V, gamma):
        pi.append(random.choice([a for a in range(len(q)) if q[a] == max(q)]))
    return pi, V


if __name__ == "__main__":
    print(value_iteration([[[1.0], [0.0]]], [[1.0, 5.0]], 0.9, 1e-8))
