"""Q-learning against Double Q-learning (Example 6.7)."""

import numpy as np
from gymnasium.wrappers import TransformReward

from grader.environments.table import Table
from grader.plots import Experiment, Recorded

EPISODES, ALPHA, EPSILON = 300, 0.1, 0.1
TITLES = {"q_learning": "Q-learning", "double_q_learning": "Double Q-learning"}

# Every state has the same ten actions, so at the start five of them go left and five go right.
LEFT, RIGHT, GAMBLE = [(1.0, 1, 0.0, False)], [(1.0, 2, 0.0, True)], [(1.0, 2, -0.1, True)]
GAMBLES = Table([[LEFT, RIGHT] * 5, [GAMBLE] * 10, [RIGHT] * 10], [1.0, 0.0, 0.0])


def went_left(run, name):
    noise = np.random.default_rng(run.rng.integers(2**32)).normal
    env = Recorded(TransformReward(run.env(GAMBLES), lambda mean: mean and mean + noise()))
    shape = (3, 10) if name == "q_learning" else (2, 3, 10)
    run.call(name, env, EPISODES, ALPHA, EPSILON, 1.0, run.rng, shape=shape)
    return [len(actions) > 1 for actions in env.episodes(name, EPISODES)]


def draw_shares(figure, results):
    axes = figure.subplots()
    for name, runs in results.items():
        axes.plot(np.arange(1, EPISODES + 1), 100 * np.mean(runs, axis=0), label=TITLES[name])
    axes.axhline(100 * EPSILON / 2, color="0.4", linestyle="--", label="Best possible with this ε")
    axes.set(xlabel="Episodes", ylabel="Went left, the worse way (%)")
    axes.set(xlim=(0, EPISODES), ylim=(0, 100))
    axes.set_title(f"ε = {EPSILON}, α = {ALPHA}, mean of {len(runs)} runs")
    axes.legend(loc="upper right")


EXPERIMENTS = [
    Experiment(
        name="maximization-bias",
        description="Q-learning falls for lucky gambles, and Double Q-learning does not",
        needs=list(TITLES),
        settings=list(TITLES),
        repeats=300,
        run=went_left,
        draw=draw_shares,
    )
]
