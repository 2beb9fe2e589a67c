"""Blackjack's value surface (Figure 5.1)."""

import numpy as np

from grader.environments.blackjack import blackjack, stick_from
from grader.plots import Experiment

# Runs are averaged, so each must be long enough to see every state: the rarest some 23 times.
EPISODES = 50_000


def estimate_values(run, _):
    env, policy = run.env(blackjack()), np.array(stick_from(20))
    return run.call("first_visit_mc", env, policy, EPISODES, 1.0, run.rng, shape=(200,))


def draw_surfaces(figure, results):
    (runs,) = results.values()
    values = np.mean(runs, axis=0).reshape(2, 10, 10)
    dealer, total = np.meshgrid(range(1, 11), range(12, 22))
    # Before Matplotlib 3.11, automatic layout cannot measure these 3D axes.
    figure.set_layout_engine("none")
    margins = {"left": 0.01, "right": 0.88, "bottom": 0.08, "top": 0.9, "wspace": 0.05}
    panels = figure.subplots(1, 2, subplot_kw={"projection": "3d"}, gridspec_kw=margins)
    for axes, V, title in zip(panels, values, ["No usable ace", "Usable ace"], strict=True):
        surface = axes.plot_surface(
            dealer, total, V, cmap="RdBu", vmin=-1, vmax=1, edgecolor="0.25", linewidth=0.3
        )
        axes.set_title(title, y=0.97)
        axes.set(xlabel="Dealer shows", ylabel="Player's sum", zlim=(-1, 1))
        axes.set_xticks([1, 4, 7, 10], ["A", "4", "7", "10"])
        axes.set(yticks=[12, 15, 18, 21], zticks=[-1, 0, 1])
        axes.set_box_aspect((1, 1, 0.6))
        axes.view_init(elev=24, azim=-52)
    scale = figure.add_axes((0.92, 0.25, 0.012, 0.5))
    figure.colorbar(surface, cax=scale, ticks=[-1, 0, 1], label="Value")
    figure.supxlabel(
        f"First-visit Monte Carlo: the mean of {len(runs)} runs of {EPISODES:,} hands",
        y=0.025,
        size=10,
    )


EXPERIMENTS = [
    Experiment(
        name="blackjack",
        description="Blackjack: the value of sticking only on 20 or 21",
        needs=["first_visit_mc"],
        repeats=10,
        run=estimate_values,
        draw=draw_surfaces,
    )
]
