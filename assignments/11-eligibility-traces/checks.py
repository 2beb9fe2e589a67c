import numpy as np

from grader.checks import (
    Converges,
    Exact,
    SparseWorlds,
    action_values_of,
    learning_checks,
    state_values_of,
    with_trace_decay,
)
from grader.environments.fork import fork
from grader.environments.generated import random_values
from grader.environments.problems import Natural
from grader.environments.textbook import random_walk

TRACES = SparseWorlds(extra=with_trace_decay)
WALK = {
    "env": Natural(random_walk()),
    "policy": np.full((7, 2), 0.5),
    "n_episodes": 100,
    "alpha": 0.05,
    "lam": 0.6,
    "gamma": 1.0,
}
# With epsilon 1 no tie-break matters, so one band holds for every right solution.
FORK = WALK | {"env": Natural(fork()), "policy": np.full((3, 2), 0.5), "epsilon": 1.0}
FORK |= {"n_episodes": 250, "alpha": 0.07, "gamma": 0.9}


def episode(rng, length, gamma=0.8, lam=0.3, last=0.0):
    rewards = [reward or 0.5 for reward in random_values(rng, length).tolist()]
    values = random_values(rng, length - 1, low=4, high=9).tolist()
    return {"rewards": rewards, "next_values": [*values, last], "gamma": gamma, "lam": lam}


def terminated_episodes(rng):
    for length in (1, 2, 3, 4, 7, 12):
        yield episode(rng, length, rng.choice((0.6, 0.8)), rng.choice((0.3, 0.9)))
    yield episode(rng, 5, rng.random(), rng.random())


def unfinished_episodes(rng):
    for length in (1, 2, 3, 6):
        yield episode(rng, length, last=round(rng.uniform(4, 9), 1))
    yield episode(rng, 3, lam=1.0, last=rng.uniform(-900, -100))


def extreme_episodes(rng):
    for gamma, lam in ((0.8, 0.0), (0.8, 1.0), (1.0, 0.3), (0.0, 0.3), (1.0, 1.0)):
        yield episode(rng, 3, gamma, lam)
    yield episode(rng, 3) | {"rewards": [rng.randint(1, 5), 0, -2], "next_values": [3, -4, 0]}
    yield episode(rng, 4) | {"rewards": [1.5, 1.5, 0.0, 1.5], "next_values": [2.5, 0.0, 2.5, 0.0]}
    yield episode(rng, 120, 0.995, 0.99)


CHECKS = {
    "lambda_returns": [
        Exact("weighting", terminated_episodes, weight=2),
        Exact("the last value", unfinished_episodes, needs=["weighting"]),
        Exact("extreme inputs", extreme_episodes, needs=["weighting"]),
    ],
    "td_lambda": learning_checks(
        Converges("converges on the random walk", WALK, state_values_of("policy")),
        truncation="bootstraps",
        worlds=TRACES,
    ),
    "sarsa_lambda": learning_checks(
        Converges("converges to its policy's values", FORK, action_values_of("policy")),
        acts="greedily",
        truncation="draws",
        worlds=TRACES,
    ),
}
