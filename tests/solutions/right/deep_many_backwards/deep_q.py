"""DQN with a frozen target and a log."""

import copy
import logging

import numpy as np
import torch

log = logging.getLogger(__name__)


class ReplayBuffer:
    def __init__(self, capacity, rng):
        self._capacity, self._rng = capacity, rng
        self._slots = {}
        self._seen = 0

    def add(self, state, action, reward, next_state, terminated):
        self._slots[self._seen % self._capacity] = (
            torch.as_tensor(state).clone(),
            torch.tensor(int(action)),
            torch.tensor(float(reward)),
            torch.as_tensor(next_state).clone(),
            torch.tensor(float(terminated)),
        )
        self._seen += 1

    def __len__(self):
        return len(self._slots)

    def sample(self, batch_size):
        keys = self._rng.permutation(len(self))[:batch_size].tolist()
        return tuple(torch.stack(column) for column in zip(*(self._slots[k] for k in keys)))


def _td_loss(q_net, batch, bootstrap, gamma):
    states, actions, rewards, _, terminated = batch
    targets = torch.where(terminated > 0.5, rewards, rewards + gamma * bootstrap.clone())
    chosen = torch.take_along_dim(q_net(states), actions[:, None], dim=1)[:, 0]
    return (chosen - targets).square().mean()


def dqn_loss(q_net, target_net, batch, gamma):
    with torch.inference_mode():
        bootstrap = target_net(batch[3]).amax(-1)
    return _td_loss(q_net, batch, bootstrap, gamma)


def double_dqn_loss(q_net, target_net, batch, gamma):
    with torch.inference_mode():
        best = q_net(batch[3]).argmax(-1)
        bootstrap = target_net(batch[3])[torch.arange(len(best)), best]
    return _td_loss(q_net, batch, bootstrap, gamma)


@torch.inference_mode()
def _act(q_net, state, epsilon, rng):
    values = q_net(torch.tensor(state))
    return int(rng.integers(len(values)) if rng.random() < epsilon else values.argmax())


def dqn(env, q_net, optimizer, buffer, n_steps, batch_size, target_every, epsilon, gamma, rng):
    target = copy.deepcopy(q_net).requires_grad_(False)
    state, score = np.copy(env.reset()[0]), 0.0
    for step in range(1, n_steps + 1):
        action = _act(q_net, state, epsilon, rng)
        after, reward, terminated, truncated, _ = env.step(action)
        buffer.add(state, action, reward, after, terminated)
        state, score = np.copy(after), score + reward
        if len(buffer) >= batch_size:
            batch = buffer.sample(batch_size)
            optimizer.zero_grad(set_to_none=True)
            for part in zip(*(x.chunk(2) for x in batch)):
                share = len(part[0]) / len(batch[0])
                (share * dqn_loss(q_net, target, part, gamma)).backward()
            optimizer.step()
        if step % target_every == 0:
            target.load_state_dict(copy.deepcopy(q_net.state_dict()))
            log.debug("target refreshed at step %d", step)
        if terminated or truncated:
            print(f"step {step}: return {score:.2f}")
            state, score = np.copy(env.reset()[0]), 0.0
    return q_net


if __name__ == "__main__":
    import gymnasium as gym

    logging.basicConfig(level=logging.DEBUG)
    demo_net, demo_rng = torch.nn.Linear(4, 2), np.random.default_rng(0)
    dqn(gym.make("CartPole-v1"), demo_net, torch.optim.Adam(demo_net.parameters()),
        ReplayBuffer(100, demo_rng), 100, 8, 20, 0.1, 0.99, demo_rng)
