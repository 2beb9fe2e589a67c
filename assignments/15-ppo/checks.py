import math

import numpy as np

from grader.checks import Exact, Network, Optimizer, Steps, Tensor, tensor_checks, training_checks
from grader.environments.vectors import Vectors

INPUTS = 2
# The horizon that the docstring of `ppo` states.
MOST_STEPS, MOST_ITERATIONS, MOST_EPOCHS = 1000, 10, 10


def steps(rng, endings, gamma=None, lam=None, size=2):
    """`endings` has a letter a step: T is terminated, C is truncated (cut), and B is both."""
    rewards, values, next_values = (
        np.array([round(rng.uniform(-size, size), 2) for _ in endings]) for _ in range(3)
    )
    for t, ending in enumerate(endings[:-1]):
        if ending == ".":  # within an episode, the next state is the next step's
            next_values[t] = values[t + 1]
    return {
        "rewards": rewards,
        "values": values,
        "next_values": next_values,
        "terminated": np.array([ending in "TB" for ending in endings]),
        "truncated": np.array([ending in "CB" for ending in endings]),
        "gamma": rng.choice([0.7, 0.9]) if gamma is None else gamma,
        "lam": rng.choice([0.5, 0.8]) if lam is None else lam,
    }


def short_rollouts(rng):
    for endings in ("..", "...", "..T", ".T..", ".C..", ".B..", "..C", ".", "TC.T.CC...B."):
        yield steps(rng, endings)


def extreme_settings(rng):
    for gamma, lam in ((0.9, 0.0), (0.9, 1.0), (1.0, 0.5), (0.0, 0.5)):
        yield steps(rng, "..T..C..", gamma, lam)
    yield steps(rng, "..T..", size=200)
    yield steps(rng, "." * MOST_STEPS, gamma=1.0, lam=0.999)


def ratios(rng, places, clip=None, size=2.0):
    """Each place is a ratio's distance from 1, in units of `clip`, and its advantage's sign.

    A place moves by a twentieth at most, so one at 0.9 or 1.1 stays clear of the clip's edge.
    """
    clip = rng.choice([0.25, 0.3, 0.35]) if clip is None else clip
    old = [-rng.uniform(1.5, 3) - max(place, 0) * clip for place, _ in places]
    changes = [math.log(1 + clip * place * rng.uniform(0.95, 1.05)) for place, _ in places]
    return {
        "log_probs": Tensor(np.add(old, changes), grad=True),
        "old_log_probs": Tensor(old),
        "advantages": Tensor([sign * size * rng.uniform(0.2, 1) for _, sign in places]),
        "clip": clip,
    }


def inside_the_clip(rng):
    yield ratios(rng, [(0.5, 1), (-0.5, -1)])
    yield ratios(rng, [(0.4, -1), (-0.6, 1), (0.2, 1)])
    yield ratios(rng, [(0, 1), (0, -1), (0, 1)])  # as in every first epoch
    yield ratios(rng, [(-0.3, 1)])


def outside_the_clip(rng):
    yield ratios(rng, [(1.5, 1), (1.5, -1), (-1.5, 1), (-1.5, -1)])
    near_the_edges = [(place, sign) for place in (-1.1, -0.9, 0.9, 1.1) for sign in (1, -1)]
    yield ratios(rng, near_the_edges)
    yield ratios(rng, near_the_edges, clip=0.1)
    yield ratios(rng, [(300, -1), (300, 1), (-1.9, 1), (0.5, 0)], clip=0.5, size=30.0)


def run(rng, episodes, n_iterations, n_steps, n_epochs, n_actions=2, **options):
    actor = Network.random(rng, INPUTS, n_actions, scale=options.pop("scale", 1.0))
    critic = Network.random(rng, INPUTS, 1)
    return {
        "env": Vectors(INPUTS, n_actions, episodes, noise=options.pop("noise", 3.0)),
        "actor": actor,
        "critic": critic,
        "optimizer": Optimizer(actor, critic, move=options.pop("move", 0.5)),
        "n_iterations": n_iterations,
        "n_steps": n_steps,
        "all the steps": Steps(n_iterations * n_steps),
        "n_epochs": n_epochs,
        "gamma": rng.choice([0.7, 0.9]),
        "lam": rng.choice([0.5, 0.8]),
        "clip": rng.choice([0.1, 0.15]),
        "entropy_coef": rng.choice([0.3, 0.4]),
        **options,
    }


def short_runs(rng):
    yield run(rng, [(9, "terminated")], n_iterations=1, n_steps=3, n_epochs=2)
    yield run(rng, [(1, "aliased"), (2, "truncated")], n_iterations=1, n_steps=5, n_epochs=3)
    yield run(rng, [(3, "both"), (9, "truncated")], n_iterations=2, n_steps=2, n_epochs=2)


def other_settings(rng):
    yield run(rng, [(2, "truncated")], 2, 2, 1, gamma=1.0, lam=1.0, entropy_coef=0.0)
    yield run(rng, [(2, "aliased")], 3, 1, 2, lam=0.0, noise=900.0)


def longer_runs(rng):
    endings = [(3, "truncated"), (5, "aliased"), (2, "both"), (4, "truncated")]
    # So many ratios meet each side of the clip with each sign of the advantage.
    yield run(rng, endings, 1, 12, MOST_EPOCHS, n_actions=3, move=0.8, clip=0.3)
    yield run(rng, endings, MOST_ITERATIONS, 3, 2, n_actions=4)
    yield run(rng, [(60, "truncated")], 1, 70, 1, n_actions=3)  # larger than a usual minibatch


def actions(rng):
    yield run(rng, [(3, "aliased")], 2, 2, 1, move=1.0)  # short enough for a kit
    # The weights move far, so that the policy of another iteration is plainly another.
    yield run(rng, [(2, "aliased"), (3, "truncated")], 5, 20, 1, n_actions=4, scale=1.5, move=2.0)
    yield run(rng, [(4, "aliased")], 2, 50, 1, n_actions=3, scale=2.0, move=1.0)


def actions_in_a_long_run(rng):
    # Under a sharp policy even a little added exploration shows. No logit can exceed 64, so a
    # plain exp does not overflow float32.
    yield run(rng, [(7, "aliased")], 4, MOST_STEPS // 4, 1, n_actions=5, scale=8.0, move=1.0)


CHECKS = {
    "gae": [
        Exact("short rollouts", short_rollouts, weight=3),
        Exact("extreme settings", extreme_settings, needs=["short rollouts"]),
    ],
    "ppo_clip_loss": tensor_checks(
        {"inside the clip": inside_the_clip, "outside the clip": outside_the_clip}
    ),
    "ppo": training_checks(
        {"short runs": short_runs, "other settings": other_settings, "longer runs": longer_runs},
        draws=actions,
        long_draws=actions_in_a_long_run,
        squared_error=["critic"],
    ),
}
