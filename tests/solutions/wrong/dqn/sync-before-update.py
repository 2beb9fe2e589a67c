"""subtle: the target is refreshed before the step's update, not after."""

import copy
import numpy as np
import torch


def _td_loss(q_net, batch, bootstrap, gamma):
    states, actions, rewards, _, terminated = batch
    targets = torch.where(terminated > 0.5, rewards, rewards + gamma * bootstrap.clone())
    chosen = torch.take_along_dim(q_net(states), actions[:, None], dim=1)[:, 0]
    return (chosen - targets).square().mean()


def _q_loss(q_net, target_net, batch, gamma):
    with torch.inference_mode():
        bootstrap = target_net(batch[3]).amax(-1)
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
        if step % target_every == 0:
            target.load_state_dict(q_net.state_dict())
        if len(buffer) >= batch_size:
            batch = buffer.sample(batch_size)
            optimizer.zero_grad(set_to_none=True)
            for part in zip(*(x.chunk(2) for x in batch)):
                share = len(part[0]) / len(batch[0])
                (share * _q_loss(q_net, target, part, gamma)).backward()
            optimizer.step()
        if terminated or truncated:
            print(f"step {step}: return {score:.2f}")
            state, score = np.copy(env.reset()[0]), 0.0
    return q_net
