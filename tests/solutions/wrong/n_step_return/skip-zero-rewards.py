"""subtle: Zero rewards are filtered out first, so they no longer count as time steps."""


def n_step_return(rewards, tail_value, gamma):
    rewards = [r for r in rewards if r]
    total = 0.0
    for k, r in enumerate(rewards):
        total += gamma**k * r
    return total + gamma ** len(rewards) * tail_value
