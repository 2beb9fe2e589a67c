from grader.checks import Exact
from grader.environments.generated import random_values


def episode(rng, length, gamma):
    rewards = [reward or 0.5 for reward in random_values(rng, length).tolist()]
    return {"rewards": rewards, "gamma": gamma, "tail_value": round(rng.uniform(4, 9), 1)}


def usual_episodes(rng):
    for length in (1, 2, 3, 4, 7, 12):
        yield episode(rng, length, rng.choice((0.6, 0.7, 0.8)))
    yield episode(rng, 5, rng.random()) | {"rewards": [rng.gauss(0, 1) for _ in range(5)]}


def extreme_episodes(rng):
    yield episode(rng, 3, 1.0)
    yield episode(rng, 3, 0.0)
    yield episode(rng, 3, 0.7) | {"rewards": [rng.randint(1, 5), 0, rng.randint(-4, -1)]}
    yield episode(rng, 3, 0.7) | {"rewards": [1.5, 1.5, 0.0, 0.0, 1.5, 0.0]}
    yield episode(rng, 3, 0.7) | {"tail_value": 0.0}
    yield episode(rng, 3, 0.7) | {"tail_value": rng.uniform(-900, -100)}
    yield episode(rng, 300, 0.995)


def running_means(rng):
    for count in (2, 1, 3, 4, 10, 250, 3000):
        mean, value = round(rng.uniform(1, 4), 1), round(rng.uniform(5, 9), 1)
        yield {"mean": mean, "value": value, "count": count}
    for mean, value in ((0.0, 1.0), (1.0, 0.0), (-1.0, -3.0), (3.0, -1e3), (1e-9, 3e-9)):
        scale = rng.uniform(1, 2)
        yield {"mean": mean * scale, "value": value * scale, "count": rng.randint(2, 9)}


def discounting():
    return [
        Exact("discounting", usual_episodes, weight=3),
        Exact("extreme inputs", extreme_episodes, needs=["discounting"]),
    ]


CHECKS = {
    "discounted_returns": discounting(),
    "incremental_mean": [Exact("running mean", running_means)],
    "n_step_return": discounting(),
}
