"""Model-written right code: float32 tables, the first of tied actions, and NumPy's global draws."""

import numpy as np

np.random.seed(0)
F = np.float32


def table(env):
    return np.zeros((env.observation_space.n, env.action_space.n), dtype=F)


def pick(row, epsilon):
    return np.random.randint(len(row)) if np.random.rand() < epsilon else int(np.argmax(row))


def draw(chances):
    return min(
        int(np.searchsorted(np.cumsum(chances), np.random.rand(), "right")), len(chances) - 1
    )


def pull(env, arm):
    env.reset()
    return F(env.step(arm)[1])


def epsilon_greedy_bandit(env, n_episodes, epsilon, rng):
    sums, counts = np.zeros((2, env.action_space.n), dtype=F)
    for _ in range(n_episodes):
        arm = pick(sums / np.maximum(counts, 1), epsilon)
        sums[arm] += pull(env, arm)
        counts[arm] += 1
    return sums / np.maximum(counts, 1)


def ucb_bandit(env, n_episodes, c, rng):
    sums, counts = np.zeros((2, env.action_space.n), dtype=F)
    for t in range(n_episodes):
        arm = t
        if t >= len(sums):
            arm = np.argmax(sums / counts + F(c) * np.sqrt(np.log(F(t + 1)) / counts))
        sums[arm] += pull(env, arm)
        counts[arm] += 1
    return sums / np.maximum(counts, 1)


def gradient_bandit(env, n_episodes, alpha, use_baseline, rng):
    H, rewards = np.zeros(env.action_space.n, dtype=F), []
    for _ in range(n_episodes):
        pi = np.exp(H) / np.exp(H).sum()
        arm = draw(pi)
        reward = pull(env, arm)
        step = F(alpha) * (reward - use_baseline * np.mean(rewards or [reward]))
        H -= step * pi
        H[arm] += step
        rewards.append(reward)
    return H


def episode(env, behavior):
    """Its states and actions end with the last observation and an action that is not taken."""
    states, actions, rewards = [env.reset()[0]], [], []
    while True:
        actions.append(draw(behavior[states[-1]]))
        state, reward, terminated, truncated, _ = env.step(actions[-1])
        states.append(state)
        rewards.append(F(reward))
        if terminated or truncated:
            return states, [*actions, draw(behavior[state])], np.array(rewards), terminated


def ratios(target, behavior, states, actions):
    return target[states, actions].astype(F) / behavior[states, actions].astype(F)


def off_policy_mc_prediction(env, target, behavior, n_episodes, gamma, rng):
    sums, weights = table(env), table(env)
    for _ in range(n_episodes):
        S, A, R, _ = episode(env, behavior)
        rho, G, W = ratios(target, behavior, S, A), F(0), F(1)
        for t in range(len(R) - 1, -1, -1):
            G = R[t] + F(gamma) * G
            sums[S[t], A[t]] += W * G
            weights[S[t], A[t]] += W
            W *= rho[t]
    return np.divide(sums, weights, out=np.zeros_like(sums), where=weights > 0)


def per_decision_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    returns = []
    for _ in range(n_episodes):
        S, A, R, _ = episode(env, behavior)
        discounts = F(gamma) ** np.arange(len(R), dtype=F)
        returns.append(np.sum(discounts * np.cumprod(ratios(target, behavior, S, A)[:-1]) * R))
    return np.cumsum(returns) / np.arange(1, n_episodes + 1, dtype=F)


def off_policy_n_step_sarsa(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q = table(env)
    for _ in range(n_episodes):
        S, A, R, terminated = episode(env, behavior)
        rho = ratios(target, behavior, S, A)
        for t in range(len(R)):
            end = min(t + n, len(R))
            G, W = R[t:end] @ F(gamma) ** np.arange(end - t, dtype=F), rho[t + 1 : end].prod()
            if end < len(R) or not terminated:
                G, W = G + F(gamma) ** (end - t) * Q[S[end], A[end]], W * rho[end]
            Q[S[t], A[t]] += F(alpha) * W * (G - Q[S[t], A[t]])
    return Q


def n_step_tree_backup(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q, pi = table(env), target.astype(F)
    for _ in range(n_episodes):
        S, A, R, terminated = episode(env, behavior)
        for t in range(len(R)):
            error, weight = F(0), F(1)
            for k in range(t, min(t + n, len(R))):
                future = 0 if terminated and k == len(R) - 1 else pi[S[k + 1]] @ Q[S[k + 1]]
                error += weight * (R[k] + F(gamma) * future - Q[S[k], A[k]])
                weight *= F(gamma) * pi[S[k + 1], A[k + 1]]
            Q[S[t], A[t]] += F(alpha) * error
    return Q


def steps(env, n_episodes, choose):
    for _ in range(n_episodes):
        state, done = env.reset()[0], False
        while not done:
            action = choose(state)
            following, reward, terminated, truncated, _ = env.step(action)
            yield state, action, F(reward), following, not terminated
            state, done = following, terminated or truncated


def expected_sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = table(env)
    for s, a, r, s2, live in steps(env, n_episodes, lambda s: pick(Q[s], epsilon)):
        future = (1 - epsilon) * Q[s2].max() + epsilon * Q[s2].mean()
        Q[s, a] = (1 - alpha) * Q[s, a] + alpha * (r + gamma * live * future)
    return Q


def double_q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = np.array([table(env), table(env)])
    for s, a, r, s2, live in steps(env, n_episodes, lambda s: pick(Q[:, s].mean(0), epsilon)):
        i = int(np.random.rand() < 0.5)
        Q[i, s, a] += alpha * (r + gamma * live * Q[1 - i, s2, Q[i, s2].argmax()] - Q[i, s, a])
    return Q[0], Q[1]


def dyna_q(env, n_planning, n_episodes, alpha, epsilon, gamma, rng):
    Q, model = table(env), {}
    for s, a, *outcome in steps(env, n_episodes, lambda s: pick(Q[s], epsilon)):
        model[s, a] = outcome
        pairs = sorted(model, reverse=True)
        for pair in [(s, a), *(pairs[i] for i in np.random.randint(len(pairs), size=n_planning))]:
            r, s2, live = model[pair]
            Q[pair] += alpha * (r + gamma * live * Q[s2].max() - Q[pair])
    return Q
