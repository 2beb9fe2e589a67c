"""The 10-armed testbed (Figures 2.2, 2.4 and 2.5)."""

import numpy as np
from gymnasium.wrappers import TransformReward

from grader.environments.table import Table
from grader.plots import Experiment, Recorded

EPISODES, ARMS = 1000, 10
PLAYERS = {
    ("epsilon_greedy_bandit", 0.0): "Greedy",
    ("epsilon_greedy_bandit", 0.01): "ε = 0.01",
    ("epsilon_greedy_bandit", 0.1): "ε = 0.1",
    ("ucb_bandit", 2.0): "UCB, c = 2",
}


def play(run, name, *arguments, centre=0.0):
    """For each pull of a new bandit, the arm's true mean and whether it is the best arm."""
    means = run.rng.normal(centre, 1, ARMS)
    noise = np.random.default_rng(run.rng.integers(2**32)).normal
    bandit = run.env(Table([[[(1.0, 0, mean, True)] for mean in means]], [1.0]))
    env = Recorded(TransformReward(bandit, lambda mean: mean + noise()))
    run.call(name, env, EPISODES, *arguments, run.rng, shape=(ARMS,))
    arms = [actions[0] for actions in env.episodes(name, EPISODES)]
    return means[arms], means[arms] == means.max()


def draw_best_arm_share(axes, runs, label, **style):
    shares = 100 * np.mean([best for _, best in runs], axis=0)
    axes.plot(np.arange(1, EPISODES + 1), shares, label=label, linewidth=1.2, **style)
    axes.set(xlabel="Pulls", ylabel="Best arm pulled (%)", xlim=(0, EPISODES), ylim=(0, 100))


def draw_testbed(figure, results):
    rewards, shares = figure.subplots(1, 2)
    for player, runs in results.items():
        paid = np.mean([means for means, _ in runs], axis=0)
        label = f"{PLAYERS[player]}: {paid[-100:].mean():.2f} in the last 100"
        rewards.plot(np.arange(1, EPISODES + 1), paid, label=label, linewidth=1.2)
        draw_best_arm_share(shares, runs, PLAYERS[player])
    rewards.set(xlabel="Pulls", ylabel="Expected reward", xlim=(-10, EPISODES))
    rewards.set_title(f"Reward (mean of {len(runs)} bandits)")
    rewards.legend(loc="lower right")
    shares.set_title("Finding the best arm")


def draw_baselines(figure, results):
    axes = figure.subplots()
    for (alpha, use_baseline), runs in results.items():
        label = f"α = {alpha}, {'with' if use_baseline else 'without'} a baseline"
        draw_best_arm_share(axes, runs, label)
    axes.set_title(f"Arms whose means lie around 4 (mean of {len(runs)} bandits)")
    axes.legend(loc="lower right", ncols=2)


EXPERIMENTS = [
    Experiment(
        name="testbed",
        description="Exploring pays on the 10-armed testbed",
        needs=["epsilon_greedy_bandit", "ucb_bandit"],
        settings=list(PLAYERS),
        repeats=120,
        run=lambda run, player: play(run, *player),
        draw=draw_testbed,
    ),
    Experiment(
        name="bandit-baseline",
        description="A baseline steadies the gradient bandit",
        needs=["gradient_bandit"],
        settings=[(0.1, True), (0.4, True), (0.1, False), (0.4, False)],
        repeats=100,
        run=lambda run, setting: play(run, "gradient_bandit", *setting, centre=4.0),
        draw=draw_baselines,
    ),
]
