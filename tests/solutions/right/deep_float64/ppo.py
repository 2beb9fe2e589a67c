"""PPO, written out from the formulas."""

import numpy as np
import torch


def to_tensor(x):
    return torch.from_numpy(np.array(x, dtype=np.float32))


def to_array(x):
    return x.detach().numpy().astype(np.float64)


def gae(rewards, values, next_values, terminated, truncated, gamma, lam):
    r, v, v2 = (np.array(x, dtype=np.float64) for x in (rewards, values, next_values))
    v2[terminated] = 0.0
    delta = r + gamma * v2 - v
    out = np.zeros(len(r))
    for t in range(len(r)):
        for j in range(t, len(r)):
            out[t] += (gamma * lam) ** (j - t) * delta[j]
            if terminated[j] or truncated[j]:
                break
    return out


def ppo_clip_loss(log_probs, old_log_probs, advantages, clip):
    terms = []
    for new, old, adv in zip(log_probs.double(), old_log_probs.tolist(), advantages.tolist()):
        ratio = torch.exp(new - old)
        if adv >= 0:
            terms.append(adv * ratio.clamp(max=1 + clip))
        else:
            terms.append(adv * ratio.clamp(min=1 - clip))
    return -sum(terms) / len(terms)


def ppo(env, actor, critic, optimizer, n_iterations, n_steps, n_epochs, gamma, lam, clip,
        entropy_coef, rng):
    s = None
    for _ in range(n_iterations):
        rows = []
        for _ in range(n_steps):
            if s is None:
                s = np.array(env.reset()[0])
            z = to_array(actor(to_tensor(s)))
            log_p = z - np.logaddexp.reduce(z)
            a = int(rng.choice(len(z), p=np.exp(log_p)))
            s2, r, terminated, truncated, _ = env.step(a)
            v, v2 = critic(to_tensor(s)).item(), critic(to_tensor(s2)).item()
            rows.append((s, a, float(r), log_p[a], v, v2, bool(terminated), bool(truncated)))
            s = None if terminated or truncated else np.array(s2)
        S, A, R, old, V, V2, ends, cuts = map(np.array, zip(*rows))
        adv = gae(R, V, V2, ends, cuts, gamma, lam)
        y = torch.from_numpy(adv + V)
        for _ in range(n_epochs):
            logits = actor(to_tensor(S)).double()
            log_pi = logits - logits.logsumexp(1, keepdim=True)
            taken = log_pi[torch.arange(n_steps), torch.from_numpy(A)]
            H = -(log_pi.exp() * log_pi).sum() / n_steps
            loss = ppo_clip_loss(taken, torch.from_numpy(old), torch.from_numpy(adv), clip)
            loss = loss + (critic(to_tensor(S))[:, 0].double() - y).pow(2).mean()
            optimizer.zero_grad()
            (loss - entropy_coef * H).backward()
            optimizer.step()
    return actor, critic
