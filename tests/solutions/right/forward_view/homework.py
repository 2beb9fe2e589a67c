"""Right solutions on lists and dicts, with the forward view, `random` and the last tied action."""

import math
import random
from collections import defaultdict

random.seed(7)


def dot(x, w):
    return math.fsum(a * b for a, b in zip(x, w, strict=True))


def moved(w, size, x):
    return [a + size * b for a, b in zip(w, x, strict=True)]


def pick(chances):
    return random.choices(range(len(chances)), list(chances))[0]


def pick_greedily(values, epsilon):
    if random.random() < epsilon:
        return random.randrange(len(values))
    return max((value, action) for action, value in enumerate(values))[1]


def lambda_returns(rewards, next_values, gamma, lam):
    result = []
    for t in range(len(rewards)):
        total, collected, longest = 0, 0, len(rewards) - t
        for n in range(1, longest + 1):
            collected += gamma ** (n - 1) * rewards[t + n - 1]
            weight = lam ** (n - 1) * (1 if n == longest else 1 - lam)
            total += weight * (collected + gamma**n * next_values[t + n - 1])
        result.append(total)
    return result


def td_lambda(env, policy, n_episodes, alpha, lam, gamma, rng):
    V = defaultdict(float)
    for _ in range(n_episodes):
        s, traces, flags = env.reset()[0], defaultdict(float), ()
        while not any(flags):
            s2, r, *flags, _ = env.step(pick(policy[s]))
            error = r - V[s] + (0 if flags[0] else gamma * V[s2])
            traces[s] += 1
            for visited in traces:
                V[visited] += alpha * error * traces[visited]
                traces[visited] *= lam * gamma
            s = s2
    return V


def control(env, keys, n_episodes, alpha, decay, epsilon, gamma):
    w, actions = defaultdict(float), range(env.action_space.n)

    def q(s, a):
        return sum(w[key, a] for key in reversed(keys(s)))

    for _ in range(n_episodes):
        s, traces, flags = env.reset()[0], {}, ()
        a = pick_greedily([q(s, b) for b in actions], epsilon)
        while not any(flags):
            s2, r, *flags, _ = env.step(a)
            a2 = pick_greedily([q(s2, b) for b in actions], epsilon)
            error = r - q(s, a) + (0 if flags[0] else gamma * q(s2, a2))
            traces = {pair: z * decay for pair, z in traces.items() if z}
            traces.update({(key, a): 1 for key in keys(s)})
            for pair, z in traces.items():
                w[pair] += alpha * error * z
            s, a = s2, a2
    return dict(w)


def sarsa_lambda(env, n_episodes, alpha, lam, epsilon, gamma, rng):
    return control(env, lambda s: [s], n_episodes, alpha, gamma * lam, epsilon, gamma)


def semi_gradient_sarsa(env, tiles, n_tiles, n_episodes, alpha, epsilon, gamma, rng):
    return control(env, tiles, n_episodes, alpha, 0, epsilon, gamma)


def errors(env, chances, value, gamma, bootstraps):
    """Each step's time, state, action and error, worked out only once it is asked for."""
    s, history, flags = env.reset()[0], [], ()
    while not any(flags):
        a = pick(chances(s))
        s2, r, *flags, _ = env.step(a)
        if bootstraps:
            yield len(history), s, a, r - value(s) + (0 if flags[0] else gamma * value(s2))
        history.append((s, a, r))
        s = s2
    for t, (s, a, _) in enumerate([] if bootstraps else history):
        yield t, s, a, sum(gamma**k * r for k, (_, _, r) in enumerate(history[t:])) - value(s)


def predict(env, policy, features, n_episodes, alpha, gamma, bootstraps):
    X, w = features.tolist(), [0.0] * features.shape[1]
    for _ in range(n_episodes):
        for _, s, _, error in errors(
            env, policy.__getitem__, lambda s: dot(X[s], w), gamma, bootstraps
        ):
            w[:] = moved(w, alpha * error, X[s])
    return w


def gradient_mc(env, policy, features, n_episodes, alpha, gamma, rng):
    return predict(env, policy, features, n_episodes, alpha, gamma, False)


def semi_gradient_td0(env, policy, features, n_episodes, alpha, gamma, rng):
    return predict(env, policy, features, n_episodes, alpha, gamma, True)


def climb(env, features, theta, n_episodes, alpha_theta, alpha_w, gamma, bootstraps):
    X, columns, w = features.tolist(), theta.T.tolist(), [0.0] * len(theta)

    def chances(s):
        odds = [math.exp(dot(X[s], column)) for column in columns]
        return [each / sum(odds) for each in odds]

    for _ in range(n_episodes):
        for t, s, a, error in errors(env, chances, lambda s: dot(X[s], w), gamma, bootstraps):
            w[:] = moved(w, alpha_w * error, X[s])
            for b, chance in enumerate(chances(s)):
                size = alpha_theta * gamma**t * error * ((a == b) - chance)
                columns[b] = moved(columns[b], size, X[s])
    return list(zip(*columns, strict=True)), w


def reinforce(env, features, theta, n_episodes, alpha, gamma, rng):
    return climb(env, features, theta, n_episodes, alpha, 0, gamma, False)[0]


def reinforce_with_baseline(env, features, theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    return climb(env, features, theta, n_episodes, alpha_theta, alpha_w, gamma, False)


def actor_critic(env, features, theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    return climb(env, features, theta, n_episodes, alpha_theta, alpha_w, gamma, True)
