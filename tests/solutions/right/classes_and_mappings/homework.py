# Model-written solutions: mappings and classes, `np.random` globals, last-index tie-breaks.
from collections import Counter, defaultdict, namedtuple

import numpy as np

_Step = namedtuple("_Step", "s a r s2 terminated")


def _last_best(values):
    return max(range(len(values)), key=lambda a: (values[a], a))


def _choose(values, epsilon):
    if np.random.rand() < epsilon:
        return int(np.random.randint(len(values)))
    return _last_best(values)


def _sample(p):
    p = np.array(p, dtype=float)
    return int(np.random.choice(len(p), p=p / p.sum()))


def _softmax(h):
    e = np.exp(np.array(h) - np.max(h))
    return e / e.sum()


def _steps(env, act):
    s, _ = env.reset()
    done = False
    while not done:
        a = act(s)
        s2, r, terminated, truncated, _ = env.step(a)
        done = terminated or truncated
        yield _Step(s, a, r, s2, terminated)
        s = s2


def _returns(steps, gamma):
    G, g = {}, 0.0
    for t in reversed(range(len(steps))):
        g = steps[t].r + gamma * g
        G[t] = g
    return G


def _mapping(array):
    return {(i if len(i) > 1 else i[0]): float(v) for i, v in np.ndenumerate(array)}


class _Table(dict):
    def __init__(self, env):
        super().__init__()
        self.n = int(env.action_space.n)

    def __missing__(self, key):
        return 0.0

    def row(self, s):
        return np.array([self[s, a] for a in range(self.n)])

    def move(self, key, goal, size):
        self[key] += size * (goal - self[key])


class _Arms:
    def __init__(self, env):
        self.env, self.all = env, range(env.action_space.n)
        self.total, self.count = defaultdict(float), Counter()

    def mean(self, a):
        return self.total[a] / self.count[a] if self.count[a] else 0.0

    def pull(self, a):
        self.env.reset()
        self.total[a] += self.env.step(a)[1]
        self.count[a] += 1


class _Actor:
    def __init__(self, features, initial_theta):
        self.features = features
        self.theta = np.array(initial_theta, dtype=float)

    def chances(self, s):
        return _softmax(self.features[s] @ self.theta)

    def act(self, s):
        return _sample(self.chances(s))

    def learn(self, s, a, size):
        direction = -self.chances(s)
        direction[a] += 1
        self.theta += size * np.outer(self.features[s], direction)


class _Critic:
    def __init__(self, features):
        self.features = features
        self.w = np.zeros(features.shape[1])

    def value(self, s):
        return self.features[s] @ self.w

    def learn(self, s, size):
        self.w += size * self.features[s]


def epsilon_greedy_bandit(env, n_episodes, epsilon, rng):
    arms = _Arms(env)
    for _ in range(n_episodes):
        arms.pull(_choose([arms.mean(a) for a in arms.all], epsilon))
    return {a: arms.mean(a) for a in arms.count}


def ucb_bandit(env, n_episodes, c, rng):
    arms = _Arms(env)
    for _ in range(n_episodes):
        untried = [a for a in arms.all if not arms.count[a]]
        if untried:
            arms.pull(untried[-1])
            continue
        t = 1 + sum(arms.count.values())
        arms.pull(_last_best([arms.mean(a) + c * np.sqrt(np.log(t) / arms.count[a]) for a in arms.all]))
    return {a: arms.mean(a) for a in arms.count}


def gradient_bandit(env, n_episodes, alpha, use_baseline, rng):
    H = dict.fromkeys(range(env.action_space.n), 0.0)
    total = 0.0
    for earlier in range(n_episodes):
        pi = _softmax(list(H.values()))
        arm = _sample(pi)
        env.reset()
        reward = env.step(arm)[1]
        baseline = 0.0
        if use_baseline:
            baseline = total / earlier if earlier else reward
        H = {a: H[a] + alpha * (reward - baseline) * ((a == arm) - pi[a]) for a in H}
        total += reward
    return H


def off_policy_mc_prediction(env, target, behavior, n_episodes, gamma, rng):
    top, bottom = defaultdict(float), defaultdict(float)
    for _ in range(n_episodes):
        steps = list(_steps(env, lambda s: _sample(behavior[s])))
        G = _returns(steps, gamma)
        ratios = [target[x.s, x.a] / behavior[x.s, x.a] for x in steps]
        for t, x in enumerate(steps):
            weight = np.prod(ratios[t + 1 :])
            top[x.s, x.a] += weight * G[t]
            bottom[x.s, x.a] += weight
    return {key: top[key] / bottom[key] for key in top if bottom[key] != 0}


def per_decision_importance_sampling(env, target, behavior, n_episodes, gamma, rng):
    estimates, mean = [], 0.0
    for i in range(n_episodes):
        g = 0.0
        for x in reversed(list(_steps(env, lambda s: _sample(behavior[s])))):
            g = target[x.s, x.a] / behavior[x.s, x.a] * (x.r + gamma * g)
        mean += (g - mean) / (i + 1)
        estimates.append(mean)
    return estimates


def off_policy_n_step_sarsa(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q = _Table(env)
    for _ in range(n_episodes):
        steps = list(_steps(env, lambda s: _sample(behavior[s])))
        pairs = {t: (x.s, x.a) for t, x in enumerate(steps)}
        last = steps[-1]
        if not last.terminated:
            pairs[len(steps)] = (last.s2, _sample(behavior[last.s2]))
        for t in range(len(steps)):
            end = min(t + n, len(steps))
            g = Q[pairs[end]] if end in pairs else 0.0
            for x in reversed(steps[t:end]):
                g = x.r + gamma * g
            later = [pairs[k] for k in range(t + 1, end + 1) if k in pairs]
            rho = np.prod([target[p] / behavior[p] for p in later])
            Q.move(pairs[t], g, alpha * rho)
    return dict(Q)


def n_step_tree_backup(env, target, behavior, n, n_episodes, alpha, gamma, rng):
    Q = _Table(env)
    for _ in range(n_episodes):
        steps = list(_steps(env, lambda s: _sample(behavior[s])))
        for t, visit in enumerate(steps):
            g, taken = 0.0, None
            for x in reversed(steps[t : t + n]):
                leaves = Q.row(x.s2)
                if taken is not None:
                    leaves[taken] = g
                g = x.r if x.terminated else x.r + gamma * (target[x.s2] @ leaves)
                taken = x.a
            Q.move((visit.s, visit.a), g, alpha)
    return dict(Q)


def expected_sarsa(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = _Table(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a, done = _choose(Q.row(s), epsilon), False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            row = Q.row(s2)
            a2 = _choose(row, epsilon)
            p = np.full(Q.n, epsilon / Q.n)
            p[_last_best(row)] += 1 - epsilon
            Q.move((s, a), r if terminated else r + gamma * (p @ row), alpha)
            s, a = s2, a2
    return dict(Q)


def double_q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    Q = {0: _Table(env), 1: _Table(env)}

    def act(s):
        return _choose(Q[0].row(s) + Q[1].row(s), epsilon)

    for _ in range(n_episodes):
        s, _ = env.reset()
        a, done = act(s), False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = act(s2)
            coin = np.random.randint(2)
            mine, other = Q[coin], Q[1 - coin]
            best = _last_best(mine.row(s2))
            mine.move((s, a), r if terminated else r + gamma * other[s2, best], alpha)
            s, a = s2, a2
    return dict(Q[0]), dict(Q[1])


def dyna_q(env, n_planning, n_episodes, alpha, epsilon, gamma, rng):
    Q, model = _Table(env), {}

    def learn(x):
        Q.move((x.s, x.a), x.r if x.terminated else x.r + gamma * Q.row(x.s2).max(), alpha)

    for _ in range(n_episodes):
        for x in _steps(env, lambda s: _choose(Q.row(s), epsilon)):
            learn(x)
            model[x.s, x.a] = x
            known = list(model.values())
            for _ in range(n_planning):
                learn(known[np.random.randint(len(known))])
    return dict(Q)


def lambda_returns(rewards, next_values, gamma, lam):
    G = {len(rewards): next_values[-1]}
    for t in reversed(range(len(rewards))):
        G[t] = rewards[t] + gamma * ((1 - lam) * next_values[t] + lam * G[t + 1])
    return [G[t] for t in range(len(rewards))]


def td_lambda(env, policy, n_episodes, alpha, lam, gamma, rng):
    V = defaultdict(float)
    for _ in range(n_episodes):
        traces = {}
        for x in _steps(env, lambda s: _sample(policy[s])):
            traces = {s: z * gamma * lam for s, z in traces.items()}
            traces[x.s] = traces.get(x.s, 0.0) + 1
            delta = x.r + (0.0 if x.terminated else gamma * V[x.s2]) - V[x.s]
            for s, z in traces.items():
                V[s] += alpha * delta * z
    return V


def sarsa_lambda(env, n_episodes, alpha, lam, epsilon, gamma, rng):
    Q = _Table(env)
    for _ in range(n_episodes):
        s, _ = env.reset()
        a, done, traces = _choose(Q.row(s), epsilon), False, {}
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            a2 = _choose(Q.row(s2), epsilon)
            delta = r + (0.0 if terminated else gamma * Q[s2, a2]) - Q[s, a]
            traces = {key: z * gamma * lam for key, z in traces.items()}
            traces[s, a] = 1.0
            for key, z in traces.items():
                Q[key] += alpha * delta * z
            s, a = s2, a2
    return {s: Q.row(s) for s, _ in Q}


def gradient_mc(env, policy, features, n_episodes, alpha, gamma, rng):
    critic = _Critic(features)
    for _ in range(n_episodes):
        g = 0.0
        for x in reversed(list(_steps(env, lambda s: _sample(policy[s])))):
            g = x.r + gamma * g
            critic.learn(x.s, alpha * (g - critic.value(x.s)))
    return _mapping(critic.w)


def semi_gradient_td0(env, policy, features, n_episodes, alpha, gamma, rng):
    critic = _Critic(features)
    for _ in range(n_episodes):
        for x in _steps(env, lambda s: _sample(policy[s])):
            goal = x.r if x.terminated else x.r + gamma * critic.value(x.s2)
            critic.learn(x.s, alpha * (goal - critic.value(x.s)))
    return _mapping(critic.w)


def semi_gradient_sarsa(env, tiles, n_tiles, n_episodes, alpha, epsilon, gamma, rng):
    w = _Table(env)

    def q(active):
        return sum((w.row(i) for i in active), np.zeros(w.n))

    for _ in range(n_episodes):
        here = tuple(tiles(env.reset()[0]))
        a, done = _choose(q(here), epsilon), False
        while not done:
            observation, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            there = tuple(tiles(observation))
            a2 = _choose(q(there), epsilon)
            delta = r + (0.0 if terminated else gamma * q(there)[a2]) - q(here)[a]
            for i in here:
                w[i, a] += alpha * delta
            here, a = there, a2
    return dict(w)


def reinforce(env, features, initial_theta, n_episodes, alpha, gamma, rng):
    actor = _Actor(features, initial_theta)
    for _ in range(n_episodes):
        steps = list(_steps(env, actor.act))
        G = _returns(steps, gamma)
        for t, x in enumerate(steps):
            actor.learn(x.s, x.a, alpha * gamma**t * G[t])
    return _mapping(actor.theta)


def reinforce_with_baseline(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    actor, critic = _Actor(features, initial_theta), _Critic(features)
    for _ in range(n_episodes):
        steps = list(_steps(env, actor.act))
        G = _returns(steps, gamma)
        for t, x in enumerate(steps):
            delta = G[t] - critic.value(x.s)
            actor.learn(x.s, x.a, alpha_theta * gamma**t * delta)
            critic.learn(x.s, alpha_w * delta)
    return _mapping(actor.theta), _mapping(critic.w)


def actor_critic(env, features, initial_theta, n_episodes, alpha_theta, alpha_w, gamma, rng):
    actor, critic = _Actor(features, initial_theta), _Critic(features)
    for _ in range(n_episodes):
        for t, x in enumerate(_steps(env, actor.act)):
            goal = x.r if x.terminated else x.r + gamma * critic.value(x.s2)
            delta = goal - critic.value(x.s)
            actor.learn(x.s, x.a, alpha_theta * gamma**t * delta)
            critic.learn(x.s, alpha_w * delta)
    return _mapping(actor.theta), _mapping(critic.w)
