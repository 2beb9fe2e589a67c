"""common: The last step is left out of the product."""



def importance_ratio(states, actions, target, behavior):
    rho = 1.0
    for s, a in zip(states[:-1], actions):
        rho *= target[s, a] / behavior[s, a]
    return rho
