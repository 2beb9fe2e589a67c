"""Figures of the lessons on deep reinforcement learning."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from .drawing import BLUE, GREEN, GREY, INK, ORANGE, PALE, arrow, as_diagram, label, panels

TOUCHING = (1, 1)  # the gaps, in points, of an arrow that runs from edge to edge


def dqn_loop() -> Figure:
    figure, [axes] = panels(1)
    as_diagram(axes, (0, 14.4), (0, 5.6))
    boxes = {
        "Environment": ((1.4, 4.2), INK),
        "Replay\nbuffer": ((1.4, 1.4), INK),
        "Online\nnetwork": ((7.2, 4.2), BLUE),
        "Target\nnetwork": ((7.2, 1.4), GREY),
        "Squared\nerror": ((13.0, 2.8), INK),
    }
    for name, ((x, y), color) in boxes.items():
        shape = {"boxstyle": "round,pad=0.2", "facecolor": "white", "linewidth": 1.6}
        axes.add_patch(FancyBboxPatch((x - 1, y - 0.4), 2, 0.8, edgecolor=color, **shape))
        label(axes, (x, y), name)
    arrows = [
        ((6.0, 4.4), (2.6, 4.4), "ε-greedy action", (4.3, 4.7)),
        ((1.4, 3.6), (1.4, 2.0), "Each step", (0.6, 2.8)),
        ((2.6, 1.7), (6.0, 3.9), "A batch's\nstates", (3.6, 3.15)),
        ((2.6, 1.2), (6.0, 1.2), "Its next states", (4.3, 0.9)),
        ((7.2, 3.6), (7.2, 2.0), "Copied now\nand then", (8.25, 2.8)),
        ((8.4, 4.0), (11.8, 3.0), "Predictions", (10.6, 3.85)),
        ((8.4, 1.4), (11.8, 2.6), "Targets, with no gradient", (11.2, 1.4)),
    ]
    for start, end, text, at in arrows:
        arrow(axes, start, end, gaps=TOUCHING)
        label(axes, at, text)
    style = {"arrowstyle": "-|>", "color": ORANGE, "connectionstyle": "arc3,rad=0.3", "lw": 1.8}
    axes.annotate("", (8.4, 4.6), (13.0, 3.4), arrowprops=style)
    label(axes, (12.0, 5.0), "Gradient", ORANGE)
    return figure


def clipped_objective() -> Figure:
    clip, ratios = 0.2, np.linspace(0.4, 1.6, 121)
    figure, row = panels(2)
    cases = {"A good action: advantage +1": (1, 1.4), "A bad action: advantage −1": (-1, 0.6)}
    for axes, (title, (advantage, flat_at)) in zip(row, cases.items(), strict=True):
        plain, clipped = ratios * advantage, ratios.clip(1 - clip, 1 + clip) * advantage
        axes.axvspan(1 - clip, 1 + clip, color=PALE)
        axes.plot(ratios, plain, "--", color=GREY, linewidth=1.2)
        axes.plot(ratios, np.minimum(plain, clipped), color=BLUE, linewidth=2.4)
        axes.plot(1, advantage, "o", color=ORANGE)
        label(axes, (1, advantage - 0.22), "Start", ORANGE)
        label(axes, (flat_at, advantage + clip - 0.1), "No gradient", BLUE)
        axes.set(title=title, xlabel="Ratio, $r$", xticks=[1 - clip, 1, 1 + clip], xmargin=0)
    row[0].set_ylabel("Objective")
    return figure


def squashing() -> Figure:
    mean, std = 0.4, 0.7

    def normal(u: np.ndarray) -> np.ndarray:
        return np.exp(-0.5 * ((u - mean) / std) ** 2) / (std * np.sqrt(2 * np.pi))

    def squashed(u: np.ndarray) -> np.ndarray:
        return normal(u) / (1 - np.tanh(u) ** 2)

    figure, (before, after) = panels(2, sharey=True)
    u = np.linspace(-2.5, 3.3, 400)
    before.plot(u, normal(u), color=INK)
    after.plot(np.tanh(u), squashed(u), color=INK)
    for start, color in ((-0.2, BLUE), (1.1, GREEN)):
        band = np.linspace(start, start + 0.4, 30)
        before.fill_between(band, normal(band), color=color, alpha=0.7, linewidth=0)
        after.fill_between(np.tanh(band), squashed(band), color=color, alpha=0.7, linewidth=0)
    before.set(title="Before tanh", xlabel="$u$", ylabel="Density", ylim=(0, 1.1))
    after.set(title="After tanh", xlabel=r"The action, $\tanh u$", xticks=[-1, 0, 1])
    return figure
