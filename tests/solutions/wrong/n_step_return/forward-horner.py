"""common: The rewards are folded in forwards, so the first is discounted most."""



def n_step_return(rewards, tail_value, gamma):
    g = tail_value
    for r in rewards:
        g = r + gamma * g
    return g
