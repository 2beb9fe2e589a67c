"""DQN with as much as possible done in NumPy."""

import copy

import numpy as np
import torch


def to_tensor(x):
    return torch.from_numpy(np.array(x, dtype=np.float32))


def to_array(x):
    return x.detach().numpy().astype(np.float64)


class ReplayBuffer:
    def __init__(self, capacity, rng):
        self.capacity, self.rng, self.rows = capacity, rng, []

    def add(self, state, action, reward, next_state, terminated):
        s, s2 = np.array(state, dtype=np.float64), np.array(next_state, dtype=np.float64)
        self.rows.append((s, int(action), float(reward), s2, float(terminated)))
        if len(self.rows) > self.capacity:
            self.rows.pop(0)

    def __len__(self):
        return len(self.rows)

    def sample(self, batch_size):
        picks = self.rng.choice(len(self.rows), size=batch_size, replace=False)
        s, a, r, s2, end = zip(*[self.rows[i] for i in picks])
        return to_tensor(s), torch.LongTensor(a), to_tensor(r), to_tensor(s2), to_tensor(end)


def dqn_loss(q_net, target_net, batch, gamma):
    s, a, r, s2, end = batch
    q = q_net(s).double()
    ahead = to_array(target_net(s2))
    total = 0.0
    for i in range(len(s)):
        y = float(r[i])
        if not end[i]:
            y += gamma * float(ahead[i].max())
        total = total + (q[i, int(a[i])] - y) ** 2
    return total / len(s)


def double_dqn_loss(q_net, target_net, batch, gamma):
    errors = []
    for s, a, r, s2, end in zip(*batch):
        y = float(r)
        if not end:
            best = np.argmax(to_array(q_net(s2)))
            y += gamma * float(to_array(target_net(s2))[best])
        errors.append(q_net(s)[int(a)].double() - y)
    return torch.stack(errors).pow(2).mean().float()


def pick(q, epsilon, rng):
    best = np.flatnonzero(q == q.max())
    p = np.full(len(q), epsilon / len(q))
    p[best] += (1 - epsilon) / len(best)
    return int(rng.choice(len(q), p=p))


def dqn(env, q_net, optimizer, buffer, n_steps, batch_size, target_every, epsilon, gamma, rng):
    frozen = copy.deepcopy(q_net)
    s = None
    for t in range(n_steps):
        if s is None:
            s = np.array(env.reset()[0])
        a = pick(to_array(q_net(to_tensor(s))), epsilon, rng)
        s2, r, terminated, truncated, _ = env.step(a)
        buffer.add(s, a, r, s2, terminated)
        s = None if terminated or truncated else np.array(s2)
        if len(buffer) >= batch_size:
            q_net.zero_grad()
            dqn_loss(q_net, frozen, buffer.sample(batch_size), gamma).backward()
            optimizer.step()
        if (t + 1) % target_every == 0:
            frozen = copy.deepcopy(q_net)
    return q_net
