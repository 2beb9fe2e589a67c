"""common: epsilon decays at every step."""

import copy
import numpy as np
import torch


def _to_tensor(x):
    return torch.from_numpy(np.array(x, dtype=np.float32))


def _to_array(x):
    return x.detach().numpy().astype(np.float64)


def _q_loss(q_net, target_net, batch, gamma):
    s, a, r, s2, end = batch
    q = q_net(s).double()
    ahead = _to_array(target_net(s2))
    total = 0.0
    for i in range(len(s)):
        y = float(r[i])
        if not end[i]:
            y += gamma * float(ahead[i].max())
        total = total + (q[i, int(a[i])] - y) ** 2
    return total / len(s)


def _pick(q, epsilon, rng):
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
        a = _pick(_to_array(q_net(_to_tensor(s))), epsilon, rng)
        s2, r, terminated, truncated, _ = env.step(a)
        buffer.add(s, a, r, s2, terminated)
        epsilon *= 0.995
        s = None if terminated or truncated else np.array(s2)
        if len(buffer) >= batch_size:
            q_net.zero_grad()
            _q_loss(q_net, frozen, buffer.sample(batch_size), gamma).backward()
            optimizer.step()
        if (t + 1) % target_every == 0:
            frozen = copy.deepcopy(q_net)
    return q_net
