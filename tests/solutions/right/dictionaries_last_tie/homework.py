"""Model-written right code: dictionaries, the last of tied actions, and Python's own draws."""

import math
import random
from collections import defaultdict


def best(env, value):
    return max(reversed(range(env.action_space.n)), key=value)


def pick(env, value, epsilon):
    return env.action_space.sample() if random.random() < epsilon else best(env, value)


def ucb_bandit(env, n_episodes, c, rng):
    paid = defaultdict(list)

    def bound(arm):
        n = len(paid[arm])
        return sum(paid[arm]) / n + c * math.sqrt(math.log(t) / n) if n else math.inf

    for pulls in range(n_episodes):
        t = pulls + 1
        env.reset()
        arm = best(env, bound)
        paid[arm].append(env.step(arm)[1])
    return {arm: sum(rewards) / len(rewards) for arm, rewards in paid.items() if rewards}


def double_q_learning(env, n_episodes, alpha, epsilon, gamma, rng):
    """The coin comes first, and the next action before the update."""
    tables = defaultdict(float), defaultdict(float)

    def act(s):
        return pick(env, lambda a: tables[0][s, a] + tables[1][s, a], epsilon)

    for _ in range(n_episodes):
        s, done = env.reset()[0], False
        a = act(s)
        while not done:
            learner, judge = random.sample(tables, 2)
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = act(s2)
            if not terminated:
                r += gamma * judge[s2, best(env, lambda b, Q=learner, s2=s2: Q[s2, b])]
            learner[s, a] += alpha * (r - learner[s, a])
            s, a, done = s2, a2, terminated or truncated
    return tables


def dyna_q(env, n_planning, n_episodes, alpha, epsilon, gamma, rng):
    """As in the book: a state, and then one of its actions."""
    Q, model = defaultdict(float), defaultdict(dict)

    def update(s, a):
        r, s2, terminated = model[s][a]
        if not terminated:
            r += gamma * max(Q[s2, b] for b in range(env.action_space.n))
        Q[s, a] += alpha * (r - Q[s, a])

    for _ in range(n_episodes):
        s, done = env.reset()[0], False
        while not done:
            a = pick(env, lambda b, s=s: Q[s, b], epsilon)
            s2, r, terminated, truncated, _ = env.step(a)
            model[s][a] = r, s2, terminated
            update(s, a)
            for _ in range(n_planning):
                state = random.choice(sorted(model, reverse=True))
                update(state, random.choice(list(model[state])))
            s, done = s2, terminated or truncated
    return Q
