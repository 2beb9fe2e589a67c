"""Right solutions in float32, with dense features, a plain `exp` and the first of tied actions."""

import numpy as np

F = np.float32


def draw(chances):
    return min(int(np.searchsorted(np.cumsum(chances), np.random.rand())), len(chances) - 1)


def explore(env, values, epsilon):
    return env.action_space.sample() if np.random.rand() < epsilon else int(np.argmax(values))


def steps(env, choose):
    s, over = env.reset()[0], False
    while not over:
        a = choose(s)
        s2, r, ended, cut, _ = env.step(a)
        yield s, a, F(r), s2, F(not ended)
        s, over = s2, ended or cut


def with_returns(episode, gamma):
    G, rows = F(0), []
    for s, a, r, _, _ in reversed(list(episode)):
        G = r + F(gamma) * G
        rows.append((s, a, G))
    return rows[::-1]


def lambda_returns(rewards, next_values, gamma, lam):
    G, error = np.zeros(len(rewards), F), F(0)
    for t in range(len(rewards) - 1, -1, -1):
        G[t] = F(rewards[t]) + F(gamma) * (F(next_values[t]) + F(lam) * error)
        error = G[t] - F(next_values[t - 1])
    return G


def td_lambda(env, policy, n_episodes, alpha, lam, gamma, rng):
    V = np.zeros(len(policy), F)
    for _ in range(n_episodes):
        z = np.zeros_like(V)
        for s, _, r, s2, alive in steps(env, lambda s: draw(policy[s])):
            z[s] += 1
            V += F(alpha) * (r + alive * F(gamma) * V[s2] - V[s]) * z
            z *= F(gamma) * F(lam)
    return V


def sarsa_with(env, x, shape, n_episodes, alpha, decay, epsilon, gamma):
    w = np.zeros(shape, F)
    for _ in range(n_episodes):
        here, z, over = x(env.reset()[0]), np.zeros_like(w), False
        a = explore(env, here @ w, epsilon)
        while not over:
            s2, r, ended, cut, _ = env.step(a)
            there, over = x(s2), ended or cut
            a2 = explore(env, there @ w, epsilon)
            z[:, a] = np.maximum(z[:, a], here)
            w += F(alpha) * (F(r) + F(gamma * (not ended)) * (there @ w)[a2] - here @ w[:, a]) * z
            z *= F(decay)
            here, a = there, a2
    return w


def sarsa_lambda(env, n_episodes, alpha, lam, epsilon, gamma, rng):
    shape = env.observation_space.n, env.action_space.n
    x = np.eye(shape[0], dtype=F).__getitem__
    return sarsa_with(env, x, shape, n_episodes, alpha, gamma * lam, epsilon, gamma)


def semi_gradient_sarsa(env, tiles, n_tiles, n_episodes, alpha, epsilon, gamma, rng):
    def x(observation):
        return np.bincount(tiles(observation), minlength=n_tiles).astype(F)

    return sarsa_with(env, x, (n_tiles, env.action_space.n), n_episodes, alpha, 0, epsilon, gamma)


def gradient_mc(env, policy, features, n_episodes, alpha, gamma, rng):
    X, w = features.astype(F), np.zeros(features.shape[1], F)
    for _ in range(n_episodes):
        for s, _, G in with_returns(steps(env, lambda s: draw(policy[s])), gamma)[::-1]:
            w -= F(alpha) * X[s] * (w @ X[s] - G)
    return w


def semi_gradient_td0(env, policy, features, n_episodes, alpha, gamma, rng):
    X, w = features.astype(F), np.zeros(features.shape[1], F)
    for _ in range(n_episodes):
        for s, _, r, s2, alive in steps(env, lambda s: draw(policy[s])):
            w += F(alpha) * X[s] * (r + (alive * F(gamma) * X[s2] - X[s]) @ w)
    return w


class Actor:
    def __init__(self, features, theta):
        self.X, self.theta = features.astype(F), theta.astype(F)

    def chances(self, s):
        odds = np.exp(self.X[s] @ self.theta)
        return odds / odds.sum()

    def act(self, s):
        return draw(self.chances(s))

    def push(self, s, a, size):
        self.theta -= size * np.outer(self.X[s], self.chances(s))
        self.theta[:, a] += size * self.X[s]


def reinforce(env, features, initial_theta, n_episodes, alpha, gamma, rng):
    arguments = (env, features, initial_theta, n_episodes, alpha, 0.0, gamma, rng)
    return reinforce_with_baseline(*arguments)[0]


def reinforce_with_baseline(env, features, theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    actor, w = Actor(features, theta), np.zeros(features.shape[1], F)
    for _ in range(n_episodes):
        size = F(alpha_theta)
        for s, a, G in with_returns(steps(env, actor.act), gamma):
            advantage = G - w @ actor.X[s]
            actor.push(s, a, size * advantage)
            w += F(alpha_w) * advantage * actor.X[s]
            size *= F(gamma)
    return actor.theta, w


def actor_critic(env, features, theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    actor, w = Actor(features, theta), np.zeros(features.shape[1], F)
    for _ in range(n_episodes):
        for t, (s, a, r, s2, alive) in enumerate(steps(env, actor.act)):
            error = r + alive * F(gamma) * (w @ actor.X[s2]) - w @ actor.X[s]
            actor.push(s, a, F(alpha_theta) * F(gamma) ** t * error)
            w += F(alpha_w) * error * actor.X[s]
    return [actor.theta, w]
