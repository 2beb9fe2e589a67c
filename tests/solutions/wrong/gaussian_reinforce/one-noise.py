"""common: One normal draw serves every dimension."""
import math
from copy import deepcopy
import numpy as np
import torch
np.random.seed(0)


def gaussian_reinforce(env, actor, optimizer, n_episodes, gamma, rng):
    for _ in range(n_episodes):
        steps, done = [], False
        s, _ = env.reset()
        while not done:
            mu, log_sigma = (x.data.numpy() for x in actor(torch.FloatTensor(s)))
            a = mu + np.exp(log_sigma) * np.random.randn()
            s2, r, terminated, truncated, _ = env.step(a)
            steps.append((s, a, r))
            s, done = s2, terminated or truncated
        for t, (s, a, _) in enumerate(steps):
            G = sum(gamma**k * step[2] for k, step in enumerate(steps[t:]))
            mu, log_sigma = actor(torch.FloatTensor(s))
            # The constant of the density has no gradient.
            log_pi = -((torch.FloatTensor(a) - mu) ** 2) / (2 * torch.exp(2 * log_sigma)) - log_sigma
            (-G * log_pi.sum()).backward()
        optimizer.step()
        optimizer.zero_grad()
    return actor
