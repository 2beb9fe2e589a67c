"""Mistakes that change the shape of REINFORCE's loop."""

import gymnasium as gym
import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from ..continuous_control import descend, normal_log_density
from ..returns import discounted_returns

Step = tuple[Tensor, Tensor, float]  # a state, an action and a reward


def gaussian_episode(env: gym.Env, actor: nn.Module, rng: np.random.Generator) -> list[Step]:
    steps = []
    state, _ = env.reset()
    done = False
    while not done:
        seen = torch.tensor(state)
        mean, log_std = actor(seen)
        action = rng.normal(mean.detach().numpy(), log_std.exp().detach().numpy())
        state, reward, terminated, truncated, _ = env.step(action)
        steps.append((seen, torch.tensor(action, dtype=torch.float32), float(reward)))
        done = terminated or truncated
    return steps


def loss_of_step(actor: nn.Module, step: Step, G: float) -> Tensor:
    return -G * normal_log_density(step[1], *actor(step[0])).sum()


def steps_for_each_term(
    env: gym.Env,
    actor: nn.Module,
    optimizer: Optimizer,
    n_episodes: int,
    gamma: float,
    rng: np.random.Generator,
) -> nn.Module:
    for _ in range(n_episodes):
        steps = gaussian_episode(env, actor, rng)
        for step, G in zip(steps, discounted_returns([s[2] for s in steps], gamma), strict=True):
            descend(optimizer, loss_of_step(actor, step, float(G)))
    return actor


def keeps_earlier_episodes(
    env: gym.Env,
    actor: nn.Module,
    optimizer: Optimizer,
    n_episodes: int,
    gamma: float,
    rng: np.random.Generator,
) -> nn.Module:
    steps: list[Step] = []
    for _ in range(n_episodes):
        steps += gaussian_episode(env, actor, rng)
        pairs = zip(steps, discounted_returns([s[2] for s in steps], gamma), strict=True)
        descend(optimizer, torch.stack([loss_of_step(actor, s, float(G)) for s, G in pairs]).sum())
    return actor
