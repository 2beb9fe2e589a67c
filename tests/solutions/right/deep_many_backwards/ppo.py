"""PPO with one backward pass for each term of the loss."""

import logging

import numpy as np
import torch
from torch.distributions import Categorical

log = logging.getLogger(__name__)


def gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    advantages = rewards + gamma * np.where(terminated, 0.0, next_values) - values
    boundary = np.logical_or(terminated, truncated)
    for t in range(len(advantages) - 2, -1, -1):
        if not boundary[t]:
            advantages[t] += gamma * lam * advantages[t + 1]
    return advantages


def ppo_clip_loss(log_probs, old_log_probs, advantages, clip):
    ratio = (log_probs - old_log_probs).exp()
    bound = advantages + clip * advantages.abs()
    surrogate = ratio * advantages
    log.debug("clipped rows: %d", int((surrogate > bound).sum()))
    return torch.where(surrogate <= bound, surrogate, bound).mean().neg()


def _collect(env, actor, state, n_steps):
    rows = []
    while len(rows) < n_steps:
        with torch.inference_mode():
            action = int(torch.multinomial(actor(torch.tensor(state)).softmax(-1), 1))
        after, reward, terminated, truncated, _ = env.step(action)
        rows.append((state, action, float(reward), np.copy(after), terminated, truncated))
        state = np.copy(env.reset()[0] if terminated or truncated else after)
    return state, [np.array(column) for column in zip(*rows)]


def ppo(env, actor, critic, optimizer, n_iterations, n_steps, n_epochs, gamma, lam, clip,
        entropy_coef, rng):
    state = np.copy(env.reset()[0])
    for iteration in range(n_iterations):
        state, rollout = _collect(env, actor, state, n_steps)
        states, actions, rewards, afters, terminated, truncated = rollout
        states, actions, afters = map(torch.from_numpy, (states, actions, afters))
        with torch.inference_mode():
            old = Categorical(logits=actor(states)).log_prob(actions)
            values, next_values = critic(states)[:, 0].numpy(), critic(afters)[:, 0].numpy()
        old = old.clone()
        raw = gae(rewards, values, next_values, terminated, truncated, gamma, lam)
        advantages, targets = torch.tensor(raw).float(), torch.tensor(raw + values).float()
        for epoch in range(n_epochs):
            optimizer.zero_grad(set_to_none=True)
            policy = Categorical(logits=actor(states))
            policy_loss = ppo_clip_loss(policy.log_prob(actions), old, advantages, clip)
            policy_loss.backward(retain_graph=True)
            (-entropy_coef * policy.entropy().mean()).backward()
            value_loss = (critic(states)[:, 0] - targets).square().mean()
            value_loss.backward()
            optimizer.step()
            log.debug("epoch %d: %.4f, %.4f", epoch, policy_loss.item(), value_loss.item())
        print(f"iteration {iteration}: mean reward {rewards.mean():.3f}")
    return actor, critic


if __name__ == "__main__":
    import gymnasium as gym

    demo = torch.nn.ModuleList([torch.nn.Linear(4, 2), torch.nn.Linear(4, 1)])
    ppo(gym.make("CartPole-v1"), demo[0], demo[1], torch.optim.Adam(demo.parameters()),
        3, 32, 2, 0.99, 0.95, 0.2, 0.01, np.random.default_rng(0))
