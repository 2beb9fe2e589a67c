"""One row at a time, with Python's own `max`, `min` and draws."""

import copy
import random

import torch


class ReplayBuffer:
    def __init__(self, capacity, rng):
        self.capacity, self.latest_first = capacity, []

    def add(self, state, action, reward, next_state, terminated):
        row = state.tolist(), int(action), float(reward), next_state.tolist(), float(terminated)
        self.latest_first = [row, *self.latest_first][: self.capacity]

    def __len__(self):
        return len(self.latest_first)

    def sample(self, batch_size):
        rows = [self.latest_first[k] for k in torch.randperm(len(self))[:batch_size].tolist()]
        return tuple(torch.tensor(column) for column in zip(*rows))


def mean_squared_error(q_net, batch, gamma, value_of):
    total = torch.zeros(1)
    for state, action, reward, next_state, terminated in zip(*batch):
        target = float(reward) if terminated else float(reward) + gamma * value_of(next_state)
        total = total + (target - q_net(state)[action]) ** 2
    return total / len(batch[0])


def dqn_loss(q_net, target_net, batch, gamma):
    return mean_squared_error(q_net, batch, gamma, lambda s: max(target_net(s).tolist()))


def double_dqn_loss(q_net, target_net, batch, gamma):
    return mean_squared_error(q_net, batch, gamma, lambda s: target_net(s)[q_net(s).argmax()].item())


def dqn(env, q_net, optimizer, buffer, n_steps, batch_size, target_every, epsilon, gamma, rng):
    target_net = copy.deepcopy(q_net)
    state = torch.tensor(env.reset(seed=int(rng.integers(2**31)))[0])
    for step in range(1, n_steps + 1):
        explores = random.random() < epsilon
        action = torch.randint(env.action_space.n, ()) if explores else q_net(state).argmax()
        observation, reward, terminated, truncated, _ = env.step(int(action))
        buffer.add(
            state=state.numpy(),
            action=int(action),
            reward=reward,
            next_state=observation,
            terminated=terminated,
        )
        state = torch.tensor(env.reset()[0] if terminated or truncated else observation)
        if len(buffer) >= batch_size:
            optimizer.zero_grad()
            for row in zip(*buffer.sample(batch_size=batch_size)):
                alone = [part[None] for part in row]
                (dqn_loss(q_net, target_net, alone, gamma) / batch_size).backward()
            optimizer.step()
        if not step % target_every:
            for old, new in zip(target_net.parameters(), q_net.parameters()):
                old.data.copy_(new.data)
    return q_net


def gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    result = []
    for r, v, v2, ended, cut in list(zip(rewards, values, next_values, terminated, truncated))[::-1]:
        carried = result[-1] if result and not (ended or cut) else 0
        result.append(r - v + gamma * (v2 * (not ended) + lam * carried))
    return result[::-1]


def ppo_clip_loss(log_probs, old_log_probs, advantages, clip):
    terms = []
    for new, old, advantage in zip(log_probs, old_log_probs, advantages):
        ratio = torch.exp(new - old)
        terms.append(min(ratio * advantage, ratio.clip(1 - clip, 1 + clip) * advantage))
    return -sum(terms) / len(terms)


def ppo(
    env, actor, critic, optimizer, n_iterations, n_steps, n_epochs, gamma, lam, clip, entropy_coef, rng
):
    over = True
    for _ in range(n_iterations):
        seen, numbers = [], []
        for _ in range(n_steps):
            if over:
                state = torch.tensor(env.reset()[0])
            log_policy = actor(state).log_softmax(0).detach()
            [action] = random.choices(range(len(log_policy)), log_policy.exp().tolist())
            observation, reward, terminated, truncated, _ = env.step(action)
            seen.append((state, action, log_policy[action]))
            value, state = critic(state).item(), torch.tensor(observation)
            numbers.append((reward, value, critic(state).item(), terminated, truncated))
            over = terminated or truncated
        advantages = gae(*(torch.tensor(column).numpy() for column in zip(*numbers)), gamma, lam)
        for _ in range(n_epochs):
            optimizer.zero_grad()
            for (x, action, old), advantage, row in zip(seen, advantages, numbers):
                log_policy, advantage = actor(x).log_softmax(0), torch.tensor([float(advantage)])
                loss = ppo_clip_loss(log_policy[action][None], old[None], advantage, clip)
                loss = loss + (critic(x) - advantage - row[1]) ** 2
                loss = loss + entropy_coef * log_policy.exp() @ log_policy
                (loss / n_steps).backward()
            optimizer.step()
    return actor, critic
