"""subtle: The tail value is appended to the list of the caller."""



def n_step_return(rewards, tail_value, gamma):
    rewards.append(tail_value)
    total = 0.0
    for i, r in enumerate(rewards):
        total += gamma ** i * r
    return total
