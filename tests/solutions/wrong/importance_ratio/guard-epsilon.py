"""subtle: A guard of 1e-8 in the denominator distorts the ratio for rare actions."""



def importance_ratio(states, actions, target, behavior):
    rho = 1.0
    for s, a in zip(states, actions):
        rho *= target[s, a] / (behavior[s, a] + 1e-8)
    return rho
