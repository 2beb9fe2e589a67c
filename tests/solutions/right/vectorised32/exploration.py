import numpy as np


def soften(Q, epsilon):
    """Epsilon-greedy chances along the last axis, for one row or a whole table."""
    Q = np.asarray(Q)
    k = Q.shape[-1]
    return epsilon / k + (1.0 - epsilon) * (np.arange(k) == Q.argmax(-1, keepdims=True))


def epsilon_greedy_probabilities(q_values, epsilon):
    return soften(q_values, epsilon).astype(np.float32)


def epsilon_greedy_action(q_values, epsilon, rng):
    p = soften(q_values, epsilon)
    log_p = np.log(p, out=np.full(p.shape, -np.inf), where=p > 0)
    return (log_p + rng.gumbel(size=p.shape)).argmax()
