from functools import partial

import numpy as np

from grader.checks import (
    Converges,
    Replay,
    Scenario,
    SparseWorlds,
    action_values_of,
    learning_checks,
    state_values_of,
    with_features,
    with_tiles,
)
from grader.environments.features import ListedTiles
from grader.environments.fork import fork
from grader.environments.mountain_car import mountain_car, mountain_car_tiles
from grader.environments.problems import Gym, Natural
from grader.environments.textbook import random_walk

# The walk's values lie on a straight line, so both methods have the same two weights to find.
WALK = {
    "env": Natural(random_walk()),
    "policy": np.full((7, 2), 0.5),
    "features": np.array([[0, 0], *([0.5, place / 2] for place in range(-2, 3)), [0, 0]]),
    "n_episodes": 100,
    "alpha": 0.05,
    "gamma": 1.0,
}
# With epsilon 1 no tie-break matters, so one band holds for every right solution.
FORK = {
    "env": Natural(fork()),
    "policy": np.full((3, 2), 0.5),
    "tiles": ListedTiles([[0, 1], [0, 2], [3, 4]]),
    "features": np.array([[1, 1, 0, 0, 0], [1, 0, 1, 0, 0], [0, 0, 0, 1, 1]]),
    "n_tiles": 5,
    "n_episodes": 250,
    "alpha": 0.04,
    "epsilon": 1.0,
    "gamma": 0.9,
}


def weights_for(values):
    """The shortest weights that give those values, which is where learning from zero ends."""
    return lambda case: np.linalg.pinv(case["features"]) @ values(case)


def drives(rng):
    """Few episodes, since each ends with an action that the environment never sees."""
    for limit, n_episodes, n_tilings in ((3, 1, 2), (8, 2, 4), (100, 1, 8)):
        tiles = mountain_car_tiles(n_tilings)
        yield {
            "env": Gym(partial(mountain_car, limit)),
            "tiles": tiles,
            "n_tiles": tiles.n_tiles,
            "n_episodes": n_episodes,
            "alpha": rng.choice((0.2, 0.4)) / n_tilings,
            "epsilon": rng.choice((0.0, 0.1, 0.5)),
            "gamma": rng.choice((0.9, 1.0)),
        }


def prediction(case, truncation):
    line = Converges("fits the random walk", case, weights_for(state_values_of("policy")))
    return learning_checks(line, truncation=truncation, worlds=SparseWorlds(extra=with_features))


CHECKS = {
    "gradient_mc": prediction(WALK | {"alpha": 0.02}, "never"),
    "semi_gradient_td0": prediction(WALK | {"alpha": 0.15}, "bootstraps"),
    "semi_gradient_sarsa": [
        *learning_checks(
            Converges("fits its policy's values", FORK, weights_for(action_values_of("policy"))),
            acts="greedily",
            truncation="draws",
            worlds=SparseWorlds(extra=with_tiles),
        ),
        # Every step pays -1, so estimates often tie. Replay takes the actions as they come.
        Replay("MountainCar", [Scenario("MountainCar", drives, seconds=20)], needs=["truncation"]),
    ],
}
