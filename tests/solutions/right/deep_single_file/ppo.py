"""Single-file PPO."""

import numpy as np
import torch
from torch.distributions.categorical import Categorical


def gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    advantages = np.zeros(len(rewards), dtype=np.float32)
    lastgaelam = 0.0
    for t in reversed(range(len(rewards))):
        nonterminal = 1.0 - float(terminated[t])
        ongoing = 1.0 - float(terminated[t] or truncated[t])
        delta = rewards[t] + gamma * next_values[t] * nonterminal - values[t]
        advantages[t] = lastgaelam = delta + gamma * lam * ongoing * lastgaelam
    return advantages


def ppo_clip_loss(log_probs, old_log_probs, advantages, clip):
    logratio = log_probs - old_log_probs
    ratio = logratio.exp()
    pg_loss1 = -advantages * ratio
    pg_loss2 = -advantages * torch.clamp(ratio, 1 - clip, 1 + clip)
    return torch.max(pg_loss1, pg_loss2).mean()


def ppo(env, actor, critic, optimizer, n_iterations, n_steps, n_epochs, gamma, lam, clip,
        entropy_coef, rng):
    ob, _ = env.reset()
    obs = torch.zeros((n_steps,) + ob.shape)
    next_obs = torch.zeros_like(obs)
    actions = torch.zeros(n_steps, dtype=torch.long)
    logprobs = torch.zeros(n_steps)
    rewards = np.zeros(n_steps)
    terms = np.zeros(n_steps, dtype=bool)
    truncs = np.zeros(n_steps, dtype=bool)

    for iteration in range(1, n_iterations + 1):
        for step in range(n_steps):
            obs[step] = torch.tensor(ob)
            with torch.no_grad():
                dist = Categorical(logits=actor(obs[step]))
                action = dist.sample()
                actions[step], logprobs[step] = action, dist.log_prob(action)
            ob, rewards[step], terms[step], truncs[step], infos = env.step(action.item())
            next_obs[step] = torch.tensor(ob)
            if terms[step] or truncs[step]:
                ob, _ = env.reset()

        with torch.no_grad():
            values = critic(obs).view(-1)
            next_values = critic(next_obs).view(-1)
            adv = gae(rewards, values.numpy(), next_values.numpy(), terms, truncs, gamma, lam)
            advantages = torch.from_numpy(adv)
            returns = advantages + values

        for epoch in range(n_epochs):
            probs = Categorical(logits=actor(obs))
            newlogprob = probs.log_prob(actions)
            newvalue = critic(obs).view(-1)
            pg_loss = ppo_clip_loss(newlogprob, logprobs, advantages, clip)
            v_loss = ((newvalue - returns) ** 2).mean()
            entropy_loss = probs.entropy().mean()
            loss = pg_loss - entropy_coef * entropy_loss + v_loss
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    return actor, critic
