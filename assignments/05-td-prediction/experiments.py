"""Prediction on random walks (Example 6.2 and Figure 7.2)."""

import numpy as np

from grader.environments.textbook import random_walk
from grader.plots import Experiment

TITLES = {"td0": "TD(0)", "constant_alpha_mc": "Constant-α Monte Carlo"}
STEP_SIZES = {"td0": [0.05, 0.1, 0.15], "constant_alpha_mc": [0.02, 0.04, 0.08]}
EPISODES = [1, 5, 12, 20, 30, 45, 70, 100]

STEPS = [1, 2, 4, 8, 16, 32]
ALPHAS = [0.04, 0.1, 0.17, 0.27, 0.4, 0.6, 0.8, 1.0]
WORST_SHOWN = 0.55


def true_values(n_states):
    """Between ends that pay -1 and 1, the values lie on a straight line."""
    return np.linspace(-1, 1, n_states + 2)[1:-1]


def walk_error(run, name, n_states, *arguments):
    env = run.env(random_walk(n_states, left_reward=-1.0))
    policy = np.full((n_states + 2, 2), 0.5)
    V = run.call(name, env, policy, *arguments, 1.0, run.rng, shape=(n_states + 2,))
    return np.sqrt(np.mean((V[1:-1] - true_values(n_states)) ** 2))


def short_walk_error(run, setting):
    name, alpha, n_episodes = setting
    # The book starts at 0.5 between ends of 0 and 1. Tables here start at 0, so the ends pay -1
    # and 1: the same problem, with errors twice the size.
    return walk_error(run, name, 5, n_episodes, alpha) / 2


def long_walk_error(run, setting):
    n, alpha = setting
    # The book averages the errors after 1 to 10 episodes. A function returns only its last table,
    # so the runs take those lengths in turn.
    return walk_error(run, "n_step_td", 19, n, 1 + run.index % 10, alpha)


def draw_learning_curves(figure, results):
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (name, alphas) in zip(panels, STEP_SIZES.items(), strict=True):
        for alpha in alphas:
            errors = [np.mean(results[name, alpha, n_episodes]) for n_episodes in EPISODES]
            axes.plot(EPISODES, errors, marker="o", markersize=3.5, label=f"α = {alpha}")
        axes.set(title=TITLES[name], xlabel="Episodes", xlim=(0, EPISODES[-1] + 2))
        axes.grid(axis="y", color="0.92")
        axes.legend(loc="upper right", frameon=True, edgecolor="white", framealpha=1)
    panels[0].set_ylabel("RMS error of the five values")
    panels[0].set_ylim(bottom=0)


def draw_errors_by_step_size(figure, results):
    errors = np.array([[np.mean(results[n, alpha]) for alpha in ALPHAS] for n in STEPS])
    by_alpha, by_n = figure.subplots(1, 2, sharey=True, width_ratios=[2, 1])
    by_n.plot(errors.min(axis=1), color="0.75")
    for place, (n, row) in enumerate(zip(STEPS, errors, strict=True)):
        best, color = row.argmin(), f"C{place}"
        by_alpha.plot(ALPHAS, row, "o-", markevery=[best], color=color, label=f"n = {n}")
        by_n.plot(place, row[best], "o", color=color)
    by_alpha.set(title="Every step size", xlabel="Step size α", xlim=(0, 1.01))
    by_alpha.set_ylabel("RMS error over the first 10 episodes")
    # Large steps with a large n are far worse than the rest, and would flatten the picture.
    by_alpha.set_ylim(errors.min() - 0.05, max(WORST_SHOWN, errors.min(axis=1).max() + 0.05))
    by_alpha.legend(loc="lower center", ncols=len(STEPS), columnspacing=1, handlelength=1.4)
    by_n.set(title="The best step size for each n", xlabel="n, and its best α", xmargin=0.1)
    labels = [f"{n}\n{ALPHAS[row.argmin()]}" for n, row in zip(STEPS, errors, strict=True)]
    by_n.set_xticks(range(len(STEPS)), labels)


EXPERIMENTS = [
    Experiment(
        name="td-vs-mc",
        description="TD against Monte Carlo on the random walk",
        needs=list(TITLES),
        settings=[(name, a, k) for name in TITLES for a in STEP_SIZES[name] for k in EPISODES],
        repeats=80,
        run=short_walk_error,
        draw=draw_learning_curves,
    ),
    Experiment(
        name="n-step",
        description="n-step TD on the 19-state random walk",
        needs=["n_step_td"],
        settings=[(n, alpha) for n in STEPS for alpha in ALPHAS],
        repeats=60,
        run=long_walk_error,
        draw=draw_errors_by_step_size,
    ),
]
