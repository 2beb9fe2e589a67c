# Model-written solutions: float32, vectorised, blocks of draws from `rng`, first-index tie-breaks.
import numpy as np

_F = np.float32


def _uniforms(rng):
    while True:
        yield from rng.random(256).tolist()


def _pick(p, u):
    edges = np.cumsum(p, dtype=np.float64)
    return int(np.searchsorted(edges / edges[-1], next(u), side="right"))


def _act(q, epsilon, u):
    if next(u) < epsilon:
        return int(next(u) * len(q))
    return int(np.argmax(q))


def _softmax(h):
    e = np.exp(h - h.max())
    return e / e.sum()


def _table(env):
    return np.zeros((env.observation_space.n, env.action_space.n), _F)


def _rollout(env, chances, u):
    states, actions, rewards = [env.reset()[0]], [], []
    terminated = truncated = False
    while not (terminated or truncated):
        actions.append(_pick(chances(states[-1]), u))
        s, r, terminated, truncated, _ = env.step(actions[-1])
        states.append(s)
        rewards.append(r)
    return np.array(states), np.array(actions), np.array(rewards, _F), terminated


def _returns(R, gamma):
    G = np.array(R, _F)
    for t in range(len(G) - 2, -1, -1):
        G[t] += gamma * G[t + 1]
    return G


def _score(x, theta, a):
    return np.outer(x, np.eye(theta.shape[1], dtype=_F)[a] - _softmax(x @ theta))


def epsilon_greedy_bandit(env, n_episodes, epsilon, rng):
    k = env.action_space.n
    Q, N = np.zeros(k, _F), np.zeros(k, _F)
    explore = rng.random(n_episodes) < epsilon
    arms = rng.integers(k, size=n_episodes)
    for t in range(n_episodes):
        env.reset()
        a = int(arms[t] if explore[t] else Q.argmax())
        r = _F(env.step(a)[1])
        N[a] += 1
        Q[a] += (r - Q[a]) / N[a]
    return Q


def ucb_bandit(env, n_episodes, c, rng):
    k = env.action_space.n
    Q, N = np.zeros(k, _F), np.zeros(k, _F)
    for t in range(n_episodes):
        env.reset()
        a = t if t < k else int(np.argmax(Q + _F(c) * np.sqrt(np.log(_F(t + 1)) / N)))
        r = _F(env.step(a)[1])
        N[a] += 1
        Q[a] += (r - Q[a]) / N[a]
    return Q


def gradient_bandit(env, n_episodes, alpha, use_baseline, rng):
    k, u = env.action_space.n, _uniforms(rng)
    H, R = np.zeros(k, _F), np.zeros(n_episodes, _F)
    for t in range(n_episodes):
        env.reset()
        pi = _softmax(H)
        a = _pick(pi, u)
        R[t] = env.step(a)[1]
        baseline = R[: max(t, 1)].mean() if use_baseline else 0
        H += alpha * (R[t] - baseline) * (np.eye(k, dtype=_F)[a] - pi)
    return H


def off_policy_mc_prediction(env, target, behavior, n_episodes, gamma, rng):
    u = _uniforms(rng)
    # Products of ratios can leave float32's range, so the sums are float64.
    top, bottom = np.zeros(target.shape), np.zeros(target.shape)
    for _ in range(n_episodes):
        S, A, R, _ = _rollout(env, lambda s: behavior[s], u)
        visits = S[:-1], A
        ratios = target[visits] / behavior[visits]
        W = np.cumprod(np.append(ratios[1:], 1.0)[::-1])[::-1]
        np.add.at(top, visits, W * _returns(R, gamma))
        np.add.at(bottom, visits, W)
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom != 0).astype(_F)


def per_decision_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    u, G = _uniforms(rng), np.zeros(n_episodes, _F)
    for i in range(n_episodes):
        S, A, R, _ = _rollout(env, lambda s: behavior[s], u)
        ratios = target[S[:-1], A] / behavior[S[:-1], A]
        G[i] = np.sum(float(gamma) ** np.arange(len(R)) * np.cumprod(ratios) * R)
    return (np.cumsum(G, dtype=float) / np.arange(1, n_episodes + 1)).astype(_F)


def off_policy_n_step_sarsa(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q, u = _table(env), _uniforms(rng)
    for _ in range(n_episodes):
        S, A, R, terminated = _rollout(env, lambda s: behavior[s], u)
        if not terminated:
            A = np.append(A, _pick(behavior[S[-1]], u))
        ratios = target[S[: len(A)], A] / behavior[S[: len(A)], A]
        for t in range(len(R)):
            end = min(t + n, len(R))
            G = R[t:end] @ _F(gamma) ** np.arange(end - t, dtype=_F)
            if end < len(A):
                G += gamma ** (end - t) * Q[S[end], A[end]]
            Q[S[t], A[t]] += alpha * ratios[t + 1 : end + 1].prod() * (G - Q[S[t], A[t]])
    return Q


def n_step_tree_backup(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q, u, pi = _table(env), _uniforms(rng), np.array(target, _F)
    for _ in range(n_episodes):
        S, A, R, terminated = _rollout(env, lambda s: behavior[s], u)
        for t in range(len(R)):
            k = np.arange(t, min(t + n, len(R)))
            future = (pi[S[k + 1]] * Q[S[k + 1]]).sum(axis=1)
            if terminated and k[-1] == len(R) - 1:
                future[-1] = 0
            errors = R[k] + gamma * future - Q[S[k], A[k]]
            shares = np.cumprod(np.append(_F(1), gamma * pi[S[k[1:]], A[k[1:]]]))
            Q[S[t], A[t]] += alpha * (shares @ errors)
    return Q


def expected_sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q, u = _table(env), _uniforms(rng)
    for _ in range(n_episodes):
        s, done = env.reset()[0], False
        while not done:
            a = _act(Q[s], epsilon, u)
            s2, r, terminated, truncated, _ = env.step(a)
            future = (1 - epsilon) * Q[s2].max() + epsilon * Q[s2].mean()
            Q[s, a] += alpha * (r + gamma * future * (not terminated) - Q[s, a])
            s, done = s2, terminated or truncated
    return Q


def double_q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q, u = np.stack([_table(env), _table(env)]), _uniforms(rng)
    for _ in range(n_episodes):
        s, done = env.reset()[0], False
        while not done:
            a = _act(Q[:, s].sum(axis=0), epsilon, u)
            s2, r, terminated, truncated, _ = env.step(a)
            i = int(next(u) < 0.5)
            future = Q[1 - i, s2, Q[i, s2].argmax()]
            Q[i, s, a] += alpha * (r + gamma * future * (not terminated) - Q[i, s, a])
            s, done = s2, terminated or truncated
    return Q[0], Q[1]


def dyna_q(env, n_planning, n_episodes, alpha, epsilon, gamma, rng):
    Q, u = _table(env), _uniforms(rng)
    reward, goes_on = _table(env), _table(env)
    following = np.full(Q.shape, -1)
    for _ in range(n_episodes):
        s, done = env.reset()[0], False
        while not done:
            a = _act(Q[s], epsilon, u)
            s2, r, terminated, truncated, _ = env.step(a)
            Q[s, a] += alpha * (r + gamma * Q[s2].max() * (not terminated) - Q[s, a])
            reward[s, a], following[s, a], goes_on[s, a] = r, s2, not terminated
            known = np.argwhere(following >= 0)
            for i, j in known[rng.integers(len(known), size=n_planning)]:
                future = goes_on[i, j] * Q[following[i, j]].max()
                Q[i, j] += alpha * (reward[i, j] + gamma * future - Q[i, j])
            s, done = s2, terminated or truncated
    return Q


def lambda_returns(rewards, next_values, gamma, lam):
    R, V = np.array(rewards, _F), np.array(next_values, _F)
    share = np.full(len(R), 1 - lam, _F)
    share[-1] = 1
    G = R + _F(gamma) * share * V
    for t in range(len(G) - 2, -1, -1):
        G[t] += gamma * lam * G[t + 1]
    return G


def td_lambda(env, policy, n_episodes, alpha, lam, gamma, rng):
    V, u = np.zeros(env.observation_space.n, _F), _uniforms(rng)
    for _ in range(n_episodes):
        z = np.zeros_like(V)
        s, done = env.reset()[0], False
        while not done:
            s2, r, terminated, truncated, _ = env.step(_pick(policy[s], u))
            z *= gamma * lam
            z[s] += 1
            V += alpha * (r + gamma * V[s2] * (not terminated) - V[s]) * z
            s, done = s2, terminated or truncated
    return V


def sarsa_lambda(env, n_episodes, alpha, lam, epsilon, gamma, rng):
    Q, u = _table(env), _uniforms(rng)
    for _ in range(n_episodes):
        z = np.zeros_like(Q)
        s, done = env.reset()[0], False
        a = _act(Q[s], epsilon, u)
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = _act(Q[s2], epsilon, u)
            z *= gamma * lam
            z[s, a] = 1
            Q += alpha * (r + gamma * Q[s2, a2] * (not terminated) - Q[s, a]) * z
            s, a, done = s2, a2, terminated or truncated
    return Q


def gradient_mc(env, policy, features, n_episodes, alpha, gamma, rng):
    X, u = np.array(features, _F), _uniforms(rng)
    w = np.zeros(X.shape[1], _F)
    for _ in range(n_episodes):
        S, A, R, _ = _rollout(env, lambda s: policy[s], u)
        for x, g in zip(X[S[:-1]], _returns(R, gamma)):
            w += alpha * (g - x @ w) * x
    return w


def semi_gradient_td0(env, policy, features, n_episodes, alpha, gamma, rng):
    X, u = np.array(features, _F), _uniforms(rng)
    w = np.zeros(X.shape[1], _F)
    for _ in range(n_episodes):
        s, done = env.reset()[0], False
        while not done:
            s2, r, terminated, truncated, _ = env.step(_pick(policy[s], u))
            w += alpha * (r + gamma * (X[s2] @ w) * (not terminated) - X[s] @ w) * X[s]
            s, done = s2, terminated or truncated
    return w


def semi_gradient_sarsa(env, tiles, n_tiles, n_episodes, alpha, epsilon, gamma, rng):
    w, u = np.zeros((n_tiles, env.action_space.n), _F), _uniforms(rng)
    for _ in range(n_episodes):
        x, done = np.array(tiles(env.reset()[0]), int), False
        a = _act(w[x].sum(axis=0), epsilon, u)
        while not done:
            observation, r, terminated, truncated, _ = env.step(a)
            x2 = np.array(tiles(observation), int)
            q2 = w[x2].sum(axis=0)
            a2 = _act(q2, epsilon, u)
            w[x, a] += alpha * (r + gamma * q2[a2] * (not terminated) - w[x, a].sum())
            x, a, done = x2, a2, terminated or truncated
    return w


def reinforce(env, features, initial_theta, n_episodes, alpha, gamma, rng):
    X, theta, u = np.array(features, _F), np.array(initial_theta, _F), _uniforms(rng)
    for _ in range(n_episodes):
        S, A, R, _ = _rollout(env, lambda s: _softmax(X[s] @ theta), u)
        G = _returns(R, gamma)
        for t in range(len(R)):
            theta += alpha * gamma**t * G[t] * _score(X[S[t]], theta, A[t])
    return theta


def reinforce_with_baseline(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    X, theta, u = np.array(features, _F), np.array(initial_theta, _F), _uniforms(rng)
    w = np.zeros(X.shape[1], _F)
    for _ in range(n_episodes):
        S, A, R, _ = _rollout(env, lambda s: _softmax(X[s] @ theta), u)
        G = _returns(R, gamma)
        for t, x in enumerate(X[S[:-1]]):
            delta = G[t] - x @ w
            w += alpha_w * delta * x
            theta += alpha_theta * gamma**t * delta * _score(x, theta, A[t])
    return theta, w


def actor_critic(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    X, theta, u = np.array(features, _F), np.array(initial_theta, _F), _uniforms(rng)
    w = np.zeros(X.shape[1], _F)
    for _ in range(n_episodes):
        s, done, discount = env.reset()[0], False, 1.0
        while not done:
            a = _pick(_softmax(X[s] @ theta), u)
            s2, r, terminated, truncated, _ = env.step(a)
            delta = r + gamma * (X[s2] @ w) * (not terminated) - X[s] @ w
            w += alpha_w * delta * X[s]
            theta += alpha_theta * discount * delta * _score(X[s], theta, a)
            s, done, discount = s2, terminated or truncated, discount * gamma
    return theta, w
