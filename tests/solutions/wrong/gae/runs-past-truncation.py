"""common: The sum goes on past a truncation."""

import torch


def gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = torch.tensor(rewards + gamma * next_values * (1 - terminated) - values).float()
    result, running = torch.zeros_like(deltas), 0.0
    for t in range(len(deltas) - 1, -1, -1):
        running = deltas[t] + gamma * lam * running * float(not terminated[t])
        result[t] = running
    return result
