"""Dyna-Q in a maze (Example 8.1)."""

import numpy as np
from gymnasium.wrappers import TransformReward

from grader.environments.textbook import MAZE_SHAPE, MAZE_WALLS, dyna_maze
from grader.plots import Experiment, Recorded

EPISODES, ALPHA, EPSILON, GAMMA = 50, 0.1, 0.1, 0.95
SHORTEST = 14
MAZE = dyna_maze()


def lengths(run, n_planning):
    # On a table of zeros, an agent that always breaks ties the same way would push against a wall.
    # A cost far too small to change any route keeps every agent moving.
    env = Recorded(TransformReward(run.env(MAZE, limit=3000), lambda reward: reward - 1e-20))
    arguments = (n_planning, EPISODES, ALPHA, EPSILON, GAMMA, run.rng)
    run.call("dyna_q", env, *arguments, shape=(MAZE.n_states, 4))
    return [len(actions) for actions in env.episodes("dyna_q", EPISODES)]


def draw_lengths_and_maze(figure, results):
    curves, grid = figure.subplots(1, 2, width_ratios=[1.7, 1])
    for n_planning, runs in results.items():
        steps = np.mean(runs, axis=0)[1:]
        curves.plot(np.arange(2, EPISODES + 1), steps, label=f"{n_planning} planning steps")
    curves.axhline(SHORTEST, color="0.4", linestyle="--", label=f"Shortest path: {SHORTEST}")
    curves.set(xlabel="Episodes", ylabel="Steps per episode", xlim=(2, EPISODES), ylim=(0, None))
    curves.set_title(f"Mean of {len(runs)} runs")
    curves.legend(loc="upper right")
    walls = np.zeros(MAZE_SHAPE)
    walls[tuple(zip(*MAZE_WALLS, strict=True))] = 1
    grid.pcolormesh(walls, cmap="Greys", vmax=1.4, edgecolors="0.85", linewidth=0.8)
    for x, y, text in [(0.5, 2.55, "S"), (8.5, 0.55, "G")]:
        grid.text(x, y, text, ha="center", va="center", weight="bold")
    grid.set(title="Only reaching G pays", aspect="equal", ylim=(MAZE_SHAPE[0] + 0.1, -0.1))
    grid.set_axis_off()


EXPERIMENTS = [
    Experiment(
        name="dyna-maze",
        description="Planning saves real steps in a maze",
        needs=["dyna_q"],
        settings=[0, 5, 50],
        repeats=20,
        run=lengths,
        draw=draw_lengths_and_maze,
    )
]
