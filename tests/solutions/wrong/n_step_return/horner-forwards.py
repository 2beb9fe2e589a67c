"""common: The backward recursion is run forwards, so the last reward is the undiscounted one."""


def n_step_return(rewards, tail_value, gamma):
    total = tail_value
    for k, r in enumerate(rewards):
        total = r + gamma * total
    return total
