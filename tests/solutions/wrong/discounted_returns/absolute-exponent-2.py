"""common: Rewards are discounted from the start of the episode instead of from step t."""



def discounted_returns(rewards, gamma):
    out = []
    for t in range(len(rewards)):
        out.append(sum(gamma ** k * rewards[k] for k in range(t, len(rewards))))
    return out
