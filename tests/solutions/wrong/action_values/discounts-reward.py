"""common: The reward is discounted along with the next value."""



def action_values(P, R, V, gamma):
    return gamma * (R + P @ V)
