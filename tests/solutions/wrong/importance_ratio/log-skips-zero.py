"""subtle: Works in logs and skips steps whose target chance is 0."""
import numpy as np

def importance_ratio(states, actions, target, behavior):
    log_rho = 0.0
    for s, a in zip(states, actions):
        if target[s, a] > 0:
            log_rho += np.log(target[s, a] / behavior[s, a])
    return float(np.exp(log_rho))
