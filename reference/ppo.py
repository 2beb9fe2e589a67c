"""Proximal policy optimization: several updates from one rollout, none of them far.

Networks are `torch.nn.Module`s on the CPU. They take one observation or a batch of them, as float32
tensors. Unlike other inputs, a network is trained in place.
"""

import gymnasium as gym
import numpy as np
import torch


def gae(
    rewards: np.ndarray,
    values: np.ndarray,
    next_values: np.ndarray,
    terminated: np.ndarray,
    truncated: np.ndarray,
    gamma: float,
    lam: float,
) -> np.ndarray:
    """Return advantages, one for each step, by generalized advantage estimation.

    The five arrays are 1-D, have one entry for each step, and may span several episodes. The two
    flags are arrays of booleans. `values[t]` is the value of step t's state, and `next_values[t]`
    that of the observation that the step gave. Step t's TD error is

        delta[t] = rewards[t] + gamma * next_values[t] - values[t]

    except that `terminated[t]` drops the next value. `truncated[t]` alone does not. The advantage
    is delta[t] + (gamma * lam) * delta[t + 1] + (gamma * lam)**2 * delta[t + 2] + ..., up to and
    including the first step from t on that has either flag, or else the arrays' last step. Do not
    normalise the advantages.
    """
    advantages = np.zeros(len(rewards))
    advantage = 0.0
    for t in reversed(range(len(rewards))):
        future = 0.0 if terminated[t] else next_values[t]
        delta = rewards[t] + gamma * future - values[t]
        later = 0.0 if terminated[t] or truncated[t] else advantage
        advantage = delta + gamma * lam * later
        advantages[t] = advantage
    return advantages


def ppo_clip_loss(
    log_probs: torch.Tensor, old_log_probs: torch.Tensor, advantages: torch.Tensor, clip: float
) -> torch.Tensor:
    """Return loss, minus the mean of PPO's clipped objective, as a tensor of one number.

    The three tensors have shape (B,). A row's ratio is its action's probability now, divided by the
    old one. Its objective is the smaller of ratio * advantage and the same with the ratio clipped
    to the range from 1 - clip to 1 + clip. Do not normalise the advantages.

    The caller calls `backward` on your result, which must leave the loss's gradient on
    `log_probs`. The other two tensors are constants.
    """
    ratios = torch.exp(log_probs - old_log_probs)
    clipped = torch.clamp(ratios, 1 - clip, 1 + clip)
    objectives = torch.minimum(ratios * advantages, clipped * advantages)
    return -objectives.mean()


def collect_rollout(
    env: gym.Env, actor: torch.nn.Module, state: np.ndarray, n_steps: int, rng: np.random.Generator
) -> tuple[list, np.ndarray]:
    """Play from `state`. Return an array for each part of a step, and the state to go on from."""
    steps = []
    for _ in range(n_steps):
        with torch.no_grad():
            chances = torch.softmax(actor(torch.as_tensor(state)).double(), -1).numpy()
        action = rng.choice(len(chances), p=chances)
        next_state, reward, terminated, truncated, _ = env.step(action)
        steps.append((state, action, reward, next_state, terminated, truncated))
        state = next_state
        if terminated or truncated:
            state, _ = env.reset()
    return [np.array(column) for column in zip(*steps, strict=True)], state


def log_probs_and_entropies(
    actor: torch.nn.Module, states: torch.Tensor, actions: torch.Tensor
) -> tuple[torch.Tensor, torch.Tensor]:
    log_policy = torch.log_softmax(actor(states), -1)
    entropies = -(log_policy.exp() * log_policy).sum(1)
    return log_policy.gather(1, actions[:, None])[:, 0], entropies


def ppo(
    env: gym.Env,
    actor: torch.nn.Module,
    critic: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    n_iterations: int,
    n_steps: int,
    n_epochs: int,
    gamma: float,
    lam: float,
    clip: float,
    entropy_coef: float,
    rng: np.random.Generator,
) -> tuple[torch.nn.Module, torch.nn.Module]:
    """Return (actor, critic), trained in place by PPO.

    Observations are float32 arrays, and there are `env.action_space.n` actions. `actor` gives a
    logit for each action, and the policy is their softmax. `critic` gives values of shape (B, 1),
    or (1,) for one observation. The given `optimizer` holds the parameters of both. In each of the
    `n_iterations` iterations:

    1. Take `n_steps` steps, drawing each action from the policy. Call `reset` only at the start of
       the run and when an episode ends: an unfinished episode carries on into the next iteration.
       A spare `reset` at the end of the run is right.
    2. Before any update, work out the old log-probabilities, the old values, and the advantages by
       `gae`, which are not normalised. A step's next value is that of the observation that `step`
       gave. All three are constants until the next iteration.
    3. In each of `n_epochs` epochs, make one optimizer step on the whole rollout, of

           ppo_clip_loss + (the critic's mean squared error) - entropy_coef * (the mean entropy)

       The critic's target is the advantage plus the old value, and its error has no coefficient.
       The entropy is that of the policy as it now stands, in nats, in each state of the rollout.

    There are no minibatches, no early stop, no decay of any setting, and no clipping of rewards,
    values or gradients. The checks look for such departures in runs of up to 1,000 steps, 10
    iterations and 10 epochs. Beyond that wrong code may pass, but is still wrong.
    """
    state, _ = env.reset()
    for _ in range(n_iterations):
        rollout, state = collect_rollout(env, actor, state, n_steps, rng)
        states, actions, rewards, next_states, terminated, truncated = rollout
        states, actions = torch.as_tensor(states), torch.as_tensor(actions, dtype=torch.int64)
        with torch.no_grad():
            old_log_probs, _ = log_probs_and_entropies(actor, states, actions)
            values = critic(states)[:, 0].numpy()
            next_values = critic(torch.as_tensor(next_states))[:, 0].numpy()
        estimates = gae(rewards, values, next_values, terminated, truncated, gamma, lam)
        advantages = torch.as_tensor(estimates, dtype=torch.float32)
        returns = torch.as_tensor(estimates + values, dtype=torch.float32)
        for _ in range(n_epochs):
            log_probs, entropies = log_probs_and_entropies(actor, states, actions)
            policy_loss = ppo_clip_loss(log_probs, old_log_probs, advantages, clip)
            value_loss = ((critic(states)[:, 0] - returns) ** 2).mean()
            loss = policy_loss + value_loss - entropy_coef * entropies.mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    return actor, critic
