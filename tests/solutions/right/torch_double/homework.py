"""In float64 throughout, with numpy's draws, no helper, and a `backward` for each term."""

import copy

import numpy as np
import torch


class ReplayBuffer:
    def __init__(self, capacity, rng):
        self.capacity, self.rng, self.added, self.table = capacity, rng, 0, None

    def add(self, state, action, reward, next_state, terminated):
        row = np.concatenate([[action, reward, terminated], state, next_state])
        if self.table is None:
            self.table = np.empty((self.capacity, len(row)))
        self.table[self.added % self.capacity] = row
        self.added += 1

    def __len__(self):
        return min(self.added, self.capacity)

    def sample(self, batch_size):
        picks = np.sort(self.rng.choice(len(self), batch_size, replace=False))
        rows = torch.from_numpy(self.table[picks]).float()
        states, next_states = rows[:, 3:].chunk(2, dim=1)
        return [states, rows[:, 0].long(), rows[:, 1], next_states, rows[:, 2]]


def td_loss(q_net, batch, future, gamma):
    states, actions, rewards, _, terminated = batch
    targets = np.where(terminated.numpy() > 0, 0.0, gamma * future) + rewards.numpy()
    values = q_net(states).double()
    taken = (values * torch.eye(values.shape[1])[actions]).sum(1)
    return (torch.from_numpy(targets) - taken).square().sum() / len(states)


def table_of(net, states):
    return net(states).detach().numpy().astype(float)


def dqn_loss(q_net, target_net, batch, gamma):
    return td_loss(q_net, batch, table_of(target_net, batch[3]).max(axis=1), gamma)


def double_dqn_loss(q_net, target_net, batch, gamma):
    best = table_of(q_net, batch[3]).argmax(axis=1)
    return td_loss(q_net, batch, table_of(target_net, batch[3])[range(len(best)), best], gamma)


def dqn(env, q_net, optimizer, buffer, n_steps, batch_size, target_every, epsilon, gamma, rng):
    q_net.double()
    state = None
    for t in range(n_steps):
        if t % target_every == 0:
            frozen = copy.deepcopy(q_net)
        if state is None:
            state = env.reset()[0]
        action = table_of(q_net, torch.tensor(state, dtype=torch.float64)).argmax()
        if np.random.rand() < epsilon:
            action = np.random.randint(env.action_space.n)
        following, reward, terminated, truncated, _ = env.step(action)
        buffer.add(state.astype(float), action, np.float32(reward), following, terminated)
        state = None if terminated or truncated else following
        if len(buffer) < batch_size:
            continue
        s, a, r, s2, d = buffer.sample(batch_size)
        q_net.zero_grad()
        future = table_of(frozen, s2.double()).max(axis=1)
        td_loss(q_net, (s.double(), a, r, s2, d), future, gamma).backward()
        optimizer.step()
    env.reset()
    return q_net.float()


def gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    deltas = rewards + gamma * np.where(terminated, 0, next_values) - values
    ends = [*np.flatnonzero(terminated | truncated), len(deltas) - 1]
    result = []
    for t in range(len(deltas)):
        later = deltas[t : 1 + min(end for end in ends if end >= t)]
        result.append(float(later @ (gamma * lam) ** np.arange(len(later))))
    return result


def ppo_clip_loss(log_probs, old_log_probs, advantages, clip):
    ratio = log_probs.double().exp() / old_log_probs.double().exp()
    kept = torch.where(advantages > 0, ratio.clamp(max=1 + clip), ratio.clamp(min=1 - clip))
    return -(kept * advantages).mean()


def ppo(
    env, actor, critic, optimizer, n_iterations, n_steps, n_epochs, gamma, lam, clip, entropy_coef, rng
):
    actor.double(), critic.double()
    state = env.reset()[0]
    for _ in range(n_iterations):
        old_actor, steps = copy.deepcopy(actor), []
        for _ in range(n_steps):
            logits = table_of(old_actor, torch.tensor(state).double()[None])[0]
            action = np.argmax(logits + rng.gumbel(size=len(logits)))
            outcome = env.step(action)
            steps.append((state, action, *outcome[:4]))
            state = env.reset()[0] if outcome[2] or outcome[3] else outcome[0]
        s, a, s2, r, ended, cut = map(np.array, zip(*steps))
        s, s2 = torch.tensor(s).double(), torch.tensor(s2).double()
        values, next_values = table_of(critic, s).ravel(), table_of(critic, s2).ravel()
        advantages = torch.tensor(gae(r, values, next_values, ended, cut, gamma, lam), dtype=s.dtype)
        old = old_actor(s).softmax(1)[range(n_steps), a].log().detach()
        for _ in range(n_epochs):
            p = actor(s).softmax(1)
            new = p[range(n_steps), a].log()
            ppo_clip_loss(new, old, advantages, clip).backward(retain_graph=True)
            (entropy_coef * (p * (p + 1e-8).log()).sum(1).mean()).backward()
            (critic(s).view(-1) - advantages - torch.tensor(values)).pow(2).mean().backward()
            optimizer.step()
            optimizer.zero_grad()
    return [actor, critic]
