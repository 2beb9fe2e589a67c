"""REINFORCE in the short corridor (Example 13.1, Figures 13.1 and 13.2)."""

import numpy as np
from gymnasium.wrappers import RecordEpisodeStatistics

from grader.environments.textbook import short_corridor
from grader.plots import Experiment

EPISODES = 1000
SMOOTHING = 20  # episodes
TITLES = {"reinforce": "REINFORCE", "reinforce_with_baseline": "With a baseline"}
STEP_SIZES = {"reinforce": [2**-13], "reinforce_with_baseline": [2**-9, 2**-6]}
FIRST_CHANCES = (0.95, 0.05)  # of left and right
BEST_CHANCE = 2 - 2**0.5
SHOWN_CHANCES = (0.047, 0.976)  # beyond these the value is off the chart
LIMIT = 2000  # steps: a policy that has become sure of itself would never arrive


def start_value(right):
    """Of the policy that goes right with that chance in every state."""
    return -2 * (2 - right) / (right * (1 - right))


def learn(run, name):
    env = RecordEpisodeStatistics(run.env(short_corridor(), LIMIT), buffer_length=EPISODES)
    features = np.ones((4, 1))  # all states look alike
    arguments = (env, features, np.log([FIRST_CHANCES]), EPISODES, *STEP_SIZES[name], 1.0, run.rng)
    theta = run.call(name, *arguments, shape=(1, 2), part=None if name == "reinforce" else 0)
    right = np.exp(theta[0, 1] - np.logaddexp(*theta[0]))
    return run.finished(env.return_queue, EPISODES), np.clip(right, *SHOWN_CHANCES)


def draw_rewards_and_policies(figure, results):
    curves, hill = figure.subplots(1, 2, sharey=True, width_ratios=[3, 2])
    middles = np.arange(1, EPISODES + 1).reshape(-1, SMOOTHING).mean(axis=1)
    chances = np.linspace(*SHOWN_CHANCES, 200)
    hill.plot(chances, start_value(chances), color="0.6", linewidth=1.2)
    first = FIRST_CHANCES[1], start_value(FIRST_CHANCES[1])
    hill.plot(*first, "s", color="0.3")
    hill.annotate("Where all begin", first, (8, 0), textcoords="offset points", va="center")
    for place, (name, runs) in enumerate(results.items()):
        rewards, rights = map(np.array, zip(*runs, strict=True))
        smooth = rewards.mean(axis=0).reshape(-1, SMOOTHING).mean(axis=1)
        label = f"{TITLES[name]}, α = 1/{1 / STEP_SIZES[name][0]:,.0f}"
        curves.plot(middles, smooth, label=label)
        hill.plot(rights, start_value(rights), "o", color=f"C{place}", alpha=0.6)
    best = start_value(BEST_CHANCE)
    curves.axhline(best, color="0.45", linestyle="--", linewidth=1, label="The best policy")
    curves.set(title=f"Mean of {len(runs)} runs", xlabel="Episodes", ylabel="Reward per episode")
    curves.set(xlim=(0, EPISODES), ylim=(-90, -5))
    curves.legend(loc="lower right")
    hill.set(title="Where each run ends", xlabel="Chance of going right", xlim=(0, 1))


EXPERIMENTS = [
    Experiment(
        name="baseline",
        description="A baseline lets REINFORCE take larger steps",
        needs=list(TITLES),
        settings=list(TITLES),
        repeats=16,
        run=learn,
        draw=draw_rewards_and_policies,
    )
]
