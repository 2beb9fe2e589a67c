"""common: The reward is weighted by P, so it is lost when the episode ends."""



def action_values(P, R, V, gamma):
    return (P * (R[:, :, None] + gamma * V)).sum(axis=2)
