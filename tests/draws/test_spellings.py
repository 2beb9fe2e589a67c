"""However a reference spells epsilon-greedy, a replay finds the same probabilities and ties."""

import numpy as np
import pytest

from tests.draws.replays import ONE_DRAW, build, chances, learner, replay, run_of

GREEDY = "np.argmax(Q[s])"


def inline(coin="rng.random() < epsilon", explore="rng.integers(n)", greedy=GREEDY, **more):
    return learner(f"if {coin}:\n    a = {explore}\nelse:\n    a = {greedy}", **more)


COINS = [
    "rng.random() < epsilon",
    "epsilon > np.random.rand()",
    "np.float64(epsilon) >= npr.random_sample()",
    "random.random() > 1 - epsilon",
    "not rnd.uniform(0, 1) >= epsilon",
    "100 * flip() <= 100 * epsilon",
    "np.random.binomial(1, epsilon) == 1",
    "rng.choice([True, False], p=[epsilon, 1 - epsilon])",
]
EXPLORING = [
    "int(rng.integers(0, n))",
    "np.random.randint(n)",
    "random.randint(0, n - 1)",
    "randrange(n)",
    "rng.choice(n)",
    "rng.choice(list(range(n)))",
    "random.choice(range(n))",
    "np.random.choice(np.arange(n), 1)[0]",
    "int(random.random() * n)",
    "env.action_space.sample()",
]
GREEDIES = [
    "int(Q[s].argmax())",
    "max(range(n), key=lambda b: Q[s, b])",
    "max((Q[s, b], b) for b in range(n))[1]",
    "max(range(n), key=lambda b: (Q[s, b], rng.uniform()))",
    "list(Q[s]).index(max(Q[s]))",
    "rng.choice(np.flatnonzero(Q[s] == Q[s].max()))",
    "np.where(Q[s] == np.max(Q[s]))[0][0]",
    "random.choice([b for b in range(n) if Q[s, b] == max(Q[s])])",
    "n - 1 - np.argmax(Q[s][::-1])",
]
HELPERS = """
def flipCoin(p):
    r = random.random()
    return r < p

def first_best(q):
    top, best = -np.inf, None
    for k, value in enumerate(q):
        if value > top:
            top, best = value, k
    return best

def last_best(q):
    best = 0
    for k in range(len(q)):
        if q[k] >= q[best]:
            best = k
    return best

def choose(q, epsilon):
    if np.random.rand() < epsilon:
        return np.random.randint(len(q))
    ties = np.flatnonzero(q == q.max())
    return ties[np.random.randint(len(ties))]

def make_policy(Q, epsilon, n):
    def policy(s):
        p = np.ones(n) * epsilon / n
        best = np.argmax(Q[s])
        p[best] += 1 - epsilon
        return p
    return policy

def all_best(q):
    best, top = [], None
    for k in range(len(q)):
        value = q[k]
        if top is None or value > top:
            top = value
            best = [k]
        elif value == top:
            best.append(k)
    return random.choice(best)

def guarded(q, epsilon, legal):
    action = None
    if not legal:
        return action
    elif flipCoin(epsilon):
        action = random.choice(legal)
    else:
        values = {k: q[k] for k in legal}
        action = max(values, key=values.get)
    return action

class Base:
    def argmax(self, q):
        top, ties = float("-inf"), []
        for k in range(len(q)):
            if q[k] > top:
                top, ties = q[k], []
            if q[k] == top:
                ties.append(k)
        return self.source.choice(ties)

class Agent(Base):
    def __init__(self, epsilon, seed):
        self.source, self.epsilon, self.steps = np.random.RandomState(seed), epsilon, 0

    def act(self, q):
        sample = self.source.rand()
        self.steps += 1
        if sample < self.epsilon:
            self.action = self.source.randint(len(q))
        else:
            self.action = super().argmax(q)
        return self.action
"""
SHAPES = {
    "conditional": learner(f"a = {GREEDY} if rng.random() > epsilon else rng.integers(n)"),
    "overwritten": learner(f"a = {GREEDY}\nif rng.random() < epsilon:\n    a = rng.integers(n)"),
    "drawn first": learner(
        f"b = rng.integers(n)\nexplores = rng.random() < epsilon\na = b if explores else {GREEDY}"
    ),
    "own generator": inline(
        "own.random() < epsilon", "own.choice(n)", setup="own = np.random.default_rng(rng)"
    ),
    "alias": inline("toss() < epsilon", setup="toss = rng.random"),
    "flipCoin": inline("flipCoin(epsilon)", helpers=HELPERS),
    "first of a loop": inline(greedy="first_best(Q[s])", helpers=HELPERS),
    "last of a loop": inline(greedy="last_best(Q[s])", helpers=HELPERS),
    "all of a loop": inline(greedy="all_best(Q[s])", helpers=HELPERS),
    "guarded": learner("a = guarded(Q[s], epsilon, list(range(n)))", HELPERS),
    "comprehensions": learner(
        """
        if rng.random() < epsilon:
            a = rng.choice([b for b in range(n)])
        else:
            values = [Q[s, b] for b in range(n)]
            top = max(values)
            a = values.index(top)
        highest = max(Q[s, b] for b in range(n))
        """
    ),
    "mask": learner(
        """
        if rng.random() < epsilon:
            a = rng.integers(n)
        else:
            best = Q[s] == Q[s].max()
            a = rng.choice(n, p=best / best.sum())
        """
    ),
    "cumulative": learner(
        """
        p = np.full(n, epsilon / n)
        p[np.argmax(Q[s])] += 1 - epsilon
        a = by_sums(p)
        """,
        """
        def by_sums(p):
            u, total = random.random(), 0.0
            for k in range(len(p)):
                total += p[k]
                if u < total:
                    return k
            return len(p) - 1
        """,
    ),
    "early return": learner("a = choose(Q[s], epsilon)", HELPERS),
    "method": learner("a = agent.act(Q[s])", HELPERS, "agent = Agent(epsilon, rng.integers(1))"),
    "probabilities": learner(
        f"p = np.full(n, epsilon / n)\np[{GREEDY}] += 1 - epsilon\na = rng.choice(n, p=p)"
    ),
    "policy function": learner(
        "p = policy(s)\na = np.random.choice(np.arange(len(p)), p=p)",
        HELPERS,
        "policy = make_policy(Q, epsilon, n)",
    ),
    "stored policy": learner(
        f"pi[s] = {GREEDY}\nseen = len(pi)\na = pi[s] if flip() > epsilon else randrange(n)",
        setup="pi = {}",
    ),
    "inline loop": learner(
        """
        a, top = 0, -np.inf
        for b in range(n):
            if Q[s, b] > top:
                a, top = b, Q[s, b]
        if rng.random() < epsilon:
            a = rng.integers(n)
        """
    ),
}
SPELLINGS = {
    **{coin: inline(coin=coin) for coin in COINS},
    **{explore: inline(explore=explore) for explore in EXPLORING},
    **{greedy: inline(greedy=greedy) for greedy in GREEDIES},
    **SHAPES,
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_spelling_has_the_probabilities_of_one_draw(name, tmp_path):
    standard, spelt = build(tmp_path, learner(ONE_DRAW)), build(tmp_path, SPELLINGS[name])
    for run in (run_of(standard), run_of(standard, epsilon=0.0), run_of(spelt)):
        [expected], [found] = replay(standard, run), replay(spelt, run)
        np.testing.assert_allclose(found.result[0], run.outcome.value)
        np.testing.assert_allclose(chances(found), chances(expected), atol=1e-12)
        tied = [np.flatnonzero(row == row.max()).tolist() for row in chances(expected)]
        for draw, options in zip(found.draws, tied, strict=True):
            if draw.tied is not None:  # otherwise equal highest probabilities are the tie
                assert list(draw.tied) == (options if len(options) > 1 else [])
