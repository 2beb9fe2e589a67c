"""PPO with a rollout of named tuples."""

import random
from collections import deque, namedtuple

import numpy as np
import torch
import torch.nn.functional as F

torch.manual_seed(543)
device = torch.device("cpu")
Step = namedtuple("Step", "state action reward next_state terminated truncated")


def gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    advantages = deque()
    running = 0.0
    for t in reversed(range(len(rewards))):
        value_mask = 0.0 if terminated[t] else 1.0
        trace_mask = 0.0 if terminated[t] or truncated[t] else 1.0
        delta = rewards[t] + gamma * next_values[t] * value_mask - values[t]
        running = delta + gamma * lam * trace_mask * running
        advantages.appendleft(running)
    return np.array(advantages)


def ppo_clip_loss(log_probs, old_log_probs, advantages, clip):
    ratios = torch.exp(log_probs - old_log_probs.detach())
    surr1 = ratios * advantages.detach()
    surr2 = torch.clamp(ratios, 1 - clip, 1 + clip) * advantages.detach()
    return -torch.min(surr1, surr2).mean()


def select_action(actor, state):
    with torch.no_grad():
        probs = F.softmax(actor(state.unsqueeze(0)), dim=1)[0].tolist()
    return random.choices(range(len(probs)), weights=probs)[0]


def ppo(env, actor, critic, optimizer, n_iterations, n_steps, n_epochs, gamma, lam, clip,
        entropy_coef, rng):
    actor, critic = actor.to(device), critic.to(device)
    state = torch.tensor(env.reset()[0]).to(device)
    for iteration in range(n_iterations):
        memory = []
        actor.eval()
        for _ in range(n_steps):
            action = select_action(actor, state)
            observation, reward, terminated, truncated, _ = env.step(action)
            next_state = torch.tensor(observation).to(device)
            memory.append(Step(state, action, reward, next_state, terminated, truncated))
            state = next_state
            if terminated or truncated:
                state = torch.tensor(env.reset()[0]).to(device)
        actor.train()
        batch = Step(*zip(*memory))
        states = torch.stack(batch.state)
        actions = torch.tensor(batch.action, device=device).unsqueeze(1)
        with torch.no_grad():
            old_log_probs = F.log_softmax(actor(states), dim=1).gather(1, actions).squeeze(1)
            values = critic(states).squeeze(1)
            next_values = critic(torch.stack(batch.next_state)).squeeze(1)
        advantages = gae(
            np.array(batch.reward, dtype=float), values.cpu().numpy(), next_values.cpu().numpy(),
            np.array(batch.terminated), np.array(batch.truncated), gamma, lam,
        )
        advantages = torch.tensor(advantages, dtype=torch.float32).to(device)
        returns = advantages + values
        for epoch in range(n_epochs):
            log_policy = F.log_softmax(actor(states), dim=1)
            log_probs = log_policy.gather(1, actions).squeeze(1)
            entropy = -(log_policy.exp() * log_policy).sum(1).mean()
            policy_loss = ppo_clip_loss(log_probs, old_log_probs, advantages, clip)
            value_loss = F.mse_loss(critic(states).squeeze(1), returns)
            optimizer.zero_grad()
            (policy_loss + value_loss - entropy_coef * entropy).backward()
            optimizer.step()
    return actor, critic
