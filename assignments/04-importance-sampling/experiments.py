"""Importance sampling where the ordinary estimate has infinite variance (Figure 5.4)."""

import numpy as np

from grader.environments.textbook import infinite_variance
from grader.plots import Experiment

EPISODES = 100_000
TRUE_VALUE = 1.0
TITLES = {"ordinary_importance_sampling": "Ordinary", "weighted_importance_sampling": "Weighted"}


def estimate(run, name):
    env = run.env(infinite_variance())
    target, behavior = np.array([[1.0, 0.0]]), np.array([[0.5, 0.5]])
    return run.call(name, env, target, behavior, EPISODES, 1.0, run.rng, shape=(EPISODES,))


def draw_estimates(figure, results):
    panels = figure.subplots(1, 2, sharey=True)
    for axes, (name, runs) in zip(panels, results.items(), strict=True):
        for estimates in runs:
            axes.semilogx(np.arange(1, EPISODES + 1), estimates, linewidth=1.1, alpha=0.85)
        axes.axhline(TRUE_VALUE, color="0.1", linestyle="--", linewidth=1, label="True value")
        low, high = (f"{extreme(run[-1] for run in runs):.2f}" for extreme in (min, max))
        ends = f"at {low}" if low == high else f"between {low} and {high}"
        axes.set_title(f"{TITLES[name]}: {len(runs)} runs end {ends}")
        axes.set(xlabel="Episodes", xlim=(1, EPISODES), ylim=(-0.05, 3), yticks=range(4))
        axes.xaxis.set_major_formatter("{x:,.0f}")
    panels[0].set_ylabel("Estimate of the start state's value")
    panels[1].legend()


EXPERIMENTS = [
    Experiment(
        name="infinite-variance",
        description="Importance sampling with infinite variance",
        needs=list(TITLES),
        settings=list(TITLES),
        repeats=10,
        run=estimate,
        draw=draw_estimates,
    )
]
