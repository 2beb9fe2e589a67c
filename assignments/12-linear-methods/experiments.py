"""State aggregation on the 1,000-state walk (Figures 9.1, 9.2), and MountainCar (10.1, 10.2)."""

import numpy as np
from gymnasium.wrappers import RecordEpisodeStatistics

from grader.environments.mountain_car import HIGH, LOW, mountain_car, mountain_car_tiles
from grader.environments.textbook import leaping_walk
from grader.plots import Experiment

EPISODES = 200  # on the mountain; the walk gets ten times as many
STATES, REACH, GROUPS = 1000, 100, 10
METHODS = {
    "gradient_mc": ("Gradient Monte Carlo", 0.0012),
    "semi_gradient_td0": ("Semi-gradient TD(0)", 0.005),
}
TILES = mountain_car_tiles()
STEP_SIZES = [0.1, 0.5]  # before they are divided by the number of tilings
# An untrained car needs over a thousand steps, so Gymnasium's usual limit of 200 is raised.
LIMIT = 5000
SMOOTHING = 5  # episodes


def true_values():
    """Each is the mean of its 200 neighbours, where all beyond the ends count -1 and 1."""
    neighbours = np.r_[np.ones(REACH), 0, np.ones(REACH)] / (2 * REACH)
    values = np.linspace(-1, 1, STATES)
    for _ in range(500):
        values = np.convolve(np.pad(values, REACH, constant_values=(-1, 1)), neighbours, "valid")
    return values


def aggregate(run, name):
    features = np.zeros((STATES + 2, GROUPS))
    features[1:-1] = np.repeat(np.eye(GROUPS), STATES // GROUPS, axis=0)
    env, policy = run.env(leaping_walk(STATES, REACH)), np.full((STATES + 2, 2), 0.5)
    arguments = (env, policy, features, 10 * EPISODES, METHODS[name][1], 1.0, run.rng)
    return run.call(name, *arguments, shape=(GROUPS,))


def draw_staircases(figure, results):
    panels, truth = figure.subplots(1, 2, sharey=True), true_values()
    for place, (axes, (name, runs)) in enumerate(zip(panels, results.items(), strict=True)):
        axes.plot(np.arange(1, STATES + 1), truth, color="0.45", linewidth=1.2, label="True value")
        edges = np.linspace(0, STATES, GROUPS + 1) + 0.5
        style = {"baseline": None, "color": f"C{place}", "linewidth": 2}
        axes.stairs(np.mean(runs, axis=0), edges, label=f"Mean of {len(runs)} runs", **style)
        axes.set(title=METHODS[name][0], xlabel="State", xlim=(0, STATES))
        axes.legend(loc="upper left")
    panels[0].set_ylabel("Value")


def drive(run, step_size):
    env = RecordEpisodeStatistics(run.seeded(mountain_car(LIMIT)), buffer_length=EPISODES)
    # Estimates start above every true value, which explores enough with epsilon 0.
    arguments = (env, TILES, TILES.n_tiles, EPISODES, step_size / TILES.n_tilings, 0.0, 1.0)
    w = run.call("semi_gradient_sarsa", *arguments, run.rng, shape=(TILES.n_tiles, 3))
    return run.finished(env.length_queue, EPISODES), w


def draw_steps_and_costs(figure, results):
    curves, heat = figure.subplots(1, 2)
    middles = np.arange(1, EPISODES + 1).reshape(-1, SMOOTHING).mean(axis=1)
    for step_size, runs in results.items():
        steps = np.mean([lengths for lengths, _ in runs], axis=0).reshape(-1, SMOOTHING)
        curves.plot(middles, steps.mean(axis=1), label=f"α = {step_size} / {TILES.n_tilings}")
    curves.set(title=f"Mean of {len(runs)} runs", xlabel="Episodes", ylabel="Steps per episode")
    curves.set(xlim=(0, EPISODES), ylim=(0, None))
    curves.legend()

    _, w = results[STEP_SIZES[-1]][0]
    positions, velocities = np.linspace(LOW, HIGH, 64).T
    costs = [[-w[TILES((x, v))].sum(axis=0).max() for x in positions] for v in velocities]
    figure.colorbar(heat.pcolormesh(positions, velocities, costs), label="Estimated steps to go")
    heat.set(title=f"After one run at α = {STEP_SIZES[-1]} / {TILES.n_tilings}")
    heat.set(xlabel="Position (the goal is at 0.5)", ylabel="Velocity")


EXPERIMENTS = [
    Experiment(
        name="aggregation",
        description="Ten weights for the 1,000-state random walk",
        needs=list(METHODS),
        settings=list(METHODS),
        repeats=4,
        run=aggregate,
        draw=draw_staircases,
    ),
    Experiment(
        name="mountain-car",
        description="Semi-gradient Sarsa learns to climb the mountain",
        needs=["semi_gradient_sarsa"],
        settings=STEP_SIZES,
        repeats=3,
        run=drive,
        draw=draw_steps_and_costs,
    ),
]
