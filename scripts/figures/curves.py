"""Figures that plot a lesson's formulas, or a small simulation of them."""

import numpy as np
from matplotlib.figure import Figure

from grader.environments import solving
from grader.environments.blackjack import POSITIONS, STATES, Position, blackjack
from grader.environments.table import Simulator
from grader.environments.textbook import jump_gridworld

from .drawing import BLUE, GREEN, GREY, INK, ORANGE, PALE, label, panels


def weights() -> Figure:
    figure, (ahead, back) = panels(2)
    steps = np.arange(20)
    for gamma in (0.9, 0.5):
        ahead.plot(steps, gamma**steps, "o-", markersize=4, label=f"γ = {gamma}")
    ahead.set(title="A return looks ahead", xlabel="Delay of a reward", ylabel="Weight")
    ahead.set_xticks(steps[::5])
    alpha = 0.2
    back.plot(steps + 1, np.full(20, 1 / 20), "o-", markersize=4, label="Step size 1/k")
    fading = alpha * (1 - alpha) ** steps[::-1]
    back.plot(steps + 1, fading, "o-", markersize=4, label=f"Step size {alpha}")
    back.set(title="An estimate looks back", xlabel="Target, from first to latest")
    back.set(xticks=[1, 5, 10, 15, 20], yticks=[0, 0.1, 0.2])
    ahead.legend()
    back.legend()
    return figure


def contraction() -> Figure:
    gamma, table = 0.9, jump_gridworld()
    P, R = solving.model(table)
    uniform = np.full(R.shape, 1 / table.n_actions)
    optimal = solving.optimal_action_values(table, gamma).max(axis=1)
    methods = {
        "Value iteration": (optimal, np.max),
        "Evaluation of the random policy": (solving.state_values(table, uniform, gamma), np.mean),
    }
    figure, [axes] = panels(1)
    sweeps = np.arange(41)
    axes.semilogy(sweeps, gamma**sweeps, "--", color=INK, label=r"The guarantee, $\gamma^k$")
    for name, (truth, combine) in methods.items():
        V, errors = np.zeros(table.n_states), []
        for _ in sweeps:
            errors.append(np.abs(V - truth).max())
            V = combine(R + gamma * P @ V, axis=1)
        axes.semilogy(sweeps, np.divide(errors, errors[0]), "o", markersize=3.5, label=name)
    axes.set(xlabel="Sweeps, $k$", ylabel="Largest error,\nas a share of the first")
    axes.legend()
    return figure


def averaging() -> Figure:
    start, n_episodes = Position(13, 2, True), 10_000
    table, hits = blackjack(start), [int(position.total < 20) for position in POSITIONS]
    value = solving.state_values(table, np.eye(2)[hits], 1.0)[STATES[start]]

    def play(game: Simulator) -> float:
        position, is_over = game.reset(), False
        while not is_over:
            position, reward, is_over, _ = game.step(hits[position])
        return reward

    games = [Simulator(table, seed) for seed in range(4)]
    returns = np.array([[play(game) for _ in range(n_episodes)] for game in games])
    counts = np.arange(1, n_episodes + 1)
    margin = 2 * returns.std() / np.sqrt(counts)
    figure, [axes] = panels(1)
    axes.fill_between(counts, value - margin, value + margin, color=PALE, label="2 standard errors")
    axes.semilogx(counts, (returns.cumsum(axis=1) / counts).T, linewidth=1.1)
    axes.axhline(value, color=INK, linestyle="--", linewidth=1, label=f"True value, −{-value:.3f}")
    axes.set(xlabel="Episodes", ylabel="Mean return", xlim=(10, n_episodes), ylim=(-1, 0.4))
    axes.legend(loc="upper right")
    return figure


def confidence_bounds() -> Figure:
    means, pulls, c = np.array([1.5, 0.8]), np.array([7, 2]), 2
    figure, row = panels(2, sharey=True)
    for axes, title in zip(row, ("Choosing pull 10", "Arm 1 paid 0.8 again"), strict=True):
        bounds = means + c * np.sqrt(np.log(pulls.sum() + 1) / pulls)
        names = [f"Arm {arm}: {count} pulls" for arm, count in enumerate(pulls)]
        axes.bar(names, means, 0.5, color=BLUE)
        bonuses = axes.bar(names, bounds - means, 0.5, means, color=PALE, edgecolor=GREY)
        axes.bar_label(bonuses, [f"{bound:.2f}" for bound in bounds], padding=2)
        for arm, (mean, bound) in enumerate(zip(means, bounds, strict=True)):
            label(axes, (arm, mean / 2), "Mean", "white")
            label(axes, (arm, (mean + bound) / 2), "Bonus")
        axes.plot(bounds.argmax(), bounds.max() + 0.6, "v", color=ORANGE, markersize=9)
        axes.set(title=title, ylim=(0, 3.8), xmargin=0.15)
        pulls[bounds.argmax()] += 1
    row[0].set_ylabel("Upper bound")
    return figure


def maximization_bias() -> Figure:
    first, second = np.random.default_rng(0).normal(size=(2, 100_000, 10))
    chosen = first.argmax(axis=1, keepdims=True)
    cases = {"the same estimates": (first, ORANGE), "independent estimates": (second, BLUE)}
    figure, [axes] = panels(1)
    for name, (estimates, color) in cases.items():
        values = np.take_along_axis(estimates, chosen, axis=1)
        density, edges = np.histogram(values, np.linspace(-4, 4, 49), density=True)
        text = f"Valued by {name}: mean {abs(values.mean()):.1f}"
        axes.stairs(density, edges, fill=True, color=color, alpha=0.6, label=text)
    axes.axvline(0, ymax=0.68, color=INK, linestyle="--", linewidth=1, label="True value")
    axes.set(xlabel="Estimate of the action that looks best", ylabel="Density", ylim=(0, 0.85))
    axes.legend(loc="upper left")
    return figure


def traces() -> Figure:
    lam, steps_left, visits = 0.7, 8, (2, 4, 5, 6, 15)
    figure, (forward, backward) = panels(2)
    n = np.arange(1, steps_left)
    forward.bar(n, (1 - lam) * lam ** (n - 1), label="n-step returns")
    forward.bar(steps_left, lam ** (steps_left - 1), label="The whole return")
    forward.set(title="Looking ahead: the λ-return", xlabel="n", ylabel="Weight")
    forward.set_xticks([*n, steps_left])
    times = np.arange(22)
    shares = [np.where(times >= visit, lam ** (times - visit), 0) for visit in visits]
    backward.plot(times, np.sum(shares, axis=0), ".-", label="Accumulating")
    backward.plot(times, np.max(shares, axis=0), ".--", label="Replacing")
    backward.plot(visits, np.full(len(visits), -0.15), "^", color=INK, label="Visits")
    backward.set(title="Looking back: one state's trace", xlabel="Step", ylabel="Trace")
    forward.legend()
    backward.legend()
    return figure


def baseline() -> Figure:
    returns, slopes = np.array([11, 9]), np.array([0.5, -0.5])
    names = [f"First action:\nreturn {returns[0]}", f"Second action:\nreturn {returns[1]}"]
    figure, row = panels(2, sharey=True)
    for axes, (title, b) in zip(
        row, {"No baseline": 0, "A baseline of 10": 10}.items(), strict=True
    ):
        pushes = (returns - b) * slopes
        bars = axes.bar(names, pushes, 0.45, color=[BLUE, ORANGE])
        axes.bar_label(bars, [f"{push:+}".replace("-", "−") for push in pushes], padding=3)
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.axhline(pushes.mean(), color=GREEN, linestyle="--", label=f"Mean, {pushes.mean()}")
        axes.set(title=title, ylim=(-6.5, 7.5), xmargin=0.2)
        axes.legend(loc="upper right")
    row[0].set_ylabel("Push on the first\naction's preference")
    return figure
