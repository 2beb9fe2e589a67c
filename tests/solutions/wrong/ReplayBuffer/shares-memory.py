"""subtle: The stored tensors share memory with the caller's arrays."""

import random
from collections import deque

import torch


class ReplayBuffer:
    def __init__(self, capacity, rng):
        self.memory = deque(maxlen=capacity)

    def add(self, state, action, reward, next_state, terminated):
        self.memory.append((torch.from_numpy(state), action, reward, torch.from_numpy(next_state), terminated))

    def __len__(self):
        return len(self.memory)

    def sample(self, batch_size):
        s, a, r, s2, d = zip(*random.sample(self.memory, batch_size))
        return (
            torch.stack(s),
            torch.LongTensor(a),
            torch.FloatTensor(r),
            torch.stack(s2),
            torch.FloatTensor(d),
        )
