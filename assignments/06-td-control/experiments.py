"""Sarsa against Q-learning on the cliff (Example 6.6)."""

from collections import Counter

import numpy as np
from gymnasium.wrappers import RecordEpisodeStatistics

from grader.environments.textbook import CLIFF_SHAPE, cliff_walking
from grader.plots import Experiment

EPISODES, ALPHA, EPSILON = 500, 0.5, 0.1
SMOOTHING = 10  # episodes
TITLES = {"sarsa": "Sarsa", "q_learning": "Q-learning"}
CLIFF = cliff_walking()


def learn(run, name):
    env = RecordEpisodeStatistics(run.env(CLIFF), buffer_length=EPISODES)
    Q = run.call(name, env, EPISODES, ALPHA, EPSILON, 1.0, run.rng, shape=(CLIFF.n_states, 4))
    return run.finished(env.return_queue, EPISODES), greedy_path(Q)


def greedy_path(Q):
    """The states from start to goal, or None where the path goes in circles."""
    path = [CLIFF.start.index(1)]
    while path[-1] not in path[:-1]:
        ((_, state, _, arrived),) = CLIFF.outcomes[path[-1]][Q[path[-1]].argmax()]
        path.append(state)
        if arrived:
            return tuple(path)
    return None


def draw_rewards_and_paths(figure, results):
    curves, grid = figure.subplots(1, 2, width_ratios=[1, 1.15])
    draw_cliff(grid)
    for place, (name, runs) in enumerate(results.items()):
        rewards, paths = zip(*runs, strict=True)
        draw_rewards(curves, np.mean(rewards, axis=0), TITLES[name], f"C{place}")
        draw_path(grid, paths, TITLES[name], f"C{place}", shift=0.3 * place - 0.15)
    curves.set_title(f"Reward while learning (ε = {EPSILON}, mean of {len(runs)} runs)")
    curves.set(xlabel="Episodes", ylabel="Reward per episode", xlim=(0, EPISODES))
    curves.set_ylim(min(-100, *(1.5 * line.get_ydata()[-1] for line in curves.lines)), 0)
    curves.legend(loc="lower right")
    grid.legend(loc="upper center", bbox_to_anchor=(0.5, -0.04))


def draw_rewards(axes, rewards, title, color):
    episodes = np.arange(1, EPISODES + 1)
    axes.plot(episodes, rewards, color=color, alpha=0.2, linewidth=0.7)
    smooth = [row.reshape(-1, SMOOTHING).mean(axis=1) for row in (episodes, rewards)]
    late = f"{rewards[100:].mean():.0f}".replace("-", "−")
    axes.plot(*smooth, color=color, label=f"{title}: {late} after episode 100")


def draw_path(axes, paths, title, color, shift):
    arrived = Counter(filter(None, paths))
    if not arrived:
        axes.plot([], color=color, label=f"{title}: no run's path reaches the goal")
        return
    ((path, count),) = arrived.most_common(1)
    label = f"{title}: {len(path) - 1} steps, in {count} of {len(paths)} runs"
    if None in paths:
        label += f" ({paths.count(None)} never arrive)"
    for other in arrived:
        axes.plot(*trace(other, shift), color=color, linewidth=1, alpha=0.2)
    x, y = trace(path, shift)
    axes.plot(x, y, color=color, linewidth=3, solid_joinstyle="round", label=label)
    axes.plot(x[-1], y[-1], "v", color=color, markersize=7)


def trace(path, shift):
    """`shift` keeps two paths apart where they share cells. Both stop short of the letters."""
    rows, columns = np.divmod(path, CLIFF_SHAPE[1])
    return columns + np.where(columns < CLIFF_SHAPE[1] / 2, shift, -shift), np.minimum(
        rows + shift, 2.62
    )


def draw_cliff(axes):
    height, width = CLIFF_SHAPE
    axes.hlines(np.arange(height + 1) - 0.5, -0.5, width - 0.5, color="0.85", linewidth=0.8)
    axes.vlines(np.arange(width + 1) - 0.5, -0.5, height - 0.5, color="0.85", linewidth=0.8)
    axes.fill_between([0.5, width - 1.5], height - 1.5, height - 0.5, color="0.3", zorder=2)
    for x, text, color in [(0, "S", "0.1"), (5.5, "The cliff", "white"), (11, "G", "0.1")]:
        axes.text(x, height - 0.92, text, color=color, ha="center", va="center", weight="bold")
    axes.set(title="Greedy paths after learning, the commonest in bold", aspect="equal")
    axes.set(xlim=(-0.6, width - 0.4), ylim=(height - 0.4, -0.6))
    axes.set_axis_off()


EXPERIMENTS = [
    Experiment(
        name="cliff",
        description="Sarsa is careful where Q-learning is bold",
        needs=list(TITLES),
        settings=list(TITLES),
        repeats=40,
        run=learn,
        draw=draw_rewards_and_paths,
    )
]
