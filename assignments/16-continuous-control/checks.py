import math
from dataclasses import replace

import numpy as np

from grader.checks import (
    Batch,
    Buffer,
    Network,
    Optimizer,
    Steps,
    Tensor,
    tensor_checks,
    training_checks,
)
from grader.environments.problems import Interval
from grader.environments.vectors import Vectors

INPUTS = 2
MOST_DIMENSIONS = 3
# The horizon that the docstrings of the two loops state, and a fifth more.
MOST_STEPS, MOST_UPDATES = 600, 36
# Outputs around this `shift`, at this `scale`, are all positive. Code that takes log_std for the
# standard deviation then runs, and so can be told what it does wrong.
POSITIVE_LOG_STD = {"shift": (0.0, 0.6), "scale": (1.0, 0.12)}
LARGE_LOG_STD = 2.6  # above the usual clamp, at 2


def some_gamma(rng):
    return rng.choice([0.6, 0.7, 0.85])


def some_batch(rng, terminated, k, **options):
    return Batch.random(rng, terminated, INPUTS, k, continuous=True, **options)


# REINFORCE


def episodes_case(rng, episodes, n_episodes, k=2, gamma=None, noise=3.0, move=0.5, **outputs):
    actor = Network.random(rng, INPUTS, k, heads=2, **{"scale": (1.0, 0.5), **outputs})
    return {
        "env": Vectors(INPUTS, Interval(k), episodes, noise=noise),
        "actor": actor,
        "optimizer": Optimizer(actor, move=move),
        "n_episodes": n_episodes,
        "gamma": some_gamma(rng) if gamma is None else gamma,
    }


def short_episodes(rng):
    yield episodes_case(rng, [(2, "terminated")], 1, **POSITIVE_LOG_STD)
    endings = [(3, "aliased"), (2, "truncated")]
    yield episodes_case(rng, endings, 2, move=0.2, **POSITIVE_LOG_STD)
    yield episodes_case(rng, [(3, "truncated"), (1, "aliased"), (2, "both")], 3, k=3)


def extreme_episodes(rng):
    yield episodes_case(rng, [(3, "truncated")], 2, k=1, gamma=1.0, noise=40.0)
    yield episodes_case(rng, [(2, "aliased")], 2, gamma=0.0, shift=(3.0, -1.0))
    yield episodes_case(rng, [(2, "aliased")], 1, shift=(0.0, LARGE_LOG_STD), scale=(9.0, 0.1))
    yield episodes_case(rng, [(1, "aliased"), (2, "truncated")], MOST_UPDATES)


def gaussian_actions(rng):
    # Scales far from 1 tell a standard deviation from a variance. Weights that move far tell the
    # policy of one episode from that of another.
    yield episodes_case(rng, [(10, "aliased")], 6, k=3, move=1.0, shift=(0, -1.5), scale=(1, 0.3))
    yield episodes_case(rng, [(15, "truncated")], 4, shift=(0, 1.0), scale=(3, 0.2))


def gaussian_actions_in_a_long_run(rng):
    yield episodes_case(rng, [(MOST_STEPS // 2, "truncated")], 2, k=3)


# DDPG


def polyak_case(rng, tau, frozen):
    return {
        "target_net": Network.random(rng, INPUTS, 2, frozen=frozen),
        "net": Network.random(rng, INPUTS, 2),
        "tau": tau,
    }


def usual_shares(rng):
    yield polyak_case(rng, rng.choice([0.2, 0.25, 0.3]), frozen=False)
    yield polyak_case(rng, rng.choice([0.6, 0.75]), frozen=True)
    yield polyak_case(rng, 0.005, frozen=False)


def extreme_shares(rng):
    for tau in (0.0, 1.0):
        yield polyak_case(rng, tau, frozen=False)


def steps_case(rng, episodes, n_steps, batch_size, k=2, held=0, noise=3.0, move=0.5, **settings):
    # The bounds are uneven, and differ from 1 and between dimensions. The actor stays within them.
    low, high = [-1.5, -0.6, -2.0][:k], [2.5, 0.8, 1.4][:k]
    actor = Network.random(rng, INPUTS, k, bound=tuple(map(min, np.abs(low).tolist(), high)))
    critic = Network.random(rng, INPUTS + k, 1)
    return {
        "env": Vectors(INPUTS, Interval(k, low, high), episodes, noise=noise),
        "actor": actor,
        "critic": critic,
        "actor_optimizer": Optimizer(actor, move=move),
        "critic_optimizer": Optimizer(critic),
        "buffer": Buffer.random(rng, rows=some_batch(rng, [0] * held, k) if held else None),
        "n_steps": Steps(n_steps),
        "batch_size": batch_size,
        "sigma": 0.3,
        "tau": rng.choice([0.2, 0.3]),
        "gamma": some_gamma(rng),
        **settings,
    }


def short_runs(rng):
    yield steps_case(rng, [(9, "terminated")], 3, batch_size=2)
    yield steps_case(rng, [(1, "aliased"), (2, "truncated")], 5, batch_size=2)
    # So much noise is mostly clipped.
    yield steps_case(rng, [(2, "both"), (9, "truncated")], 5, batch_size=3, k=3, sigma=3.0)


def other_settings(rng):
    # The buffer is ready before the steps alone would make it so.
    yield steps_case(rng, [(2, "truncated")], 3, batch_size=3, held=2, gamma=1.0, tau=1.0)
    yield steps_case(rng, [(2, "aliased")], 3, batch_size=1, k=1, noise=40.0, tau=0.0)
    # No gradient depends on the actions here, which lets a kit record the run.
    buffer = Buffer.random(rng, rows=some_batch(rng, [0, 1, 0], 1), samples_only_rows=True)
    yield steps_case(rng, [(1, "aliased"), (1, "truncated")], 2, batch_size=3, k=1, buffer=buffer)
    yield steps_case(rng, [(3, "aliased"), (7, "truncated")], MOST_UPDATES + 3, batch_size=4)


def noisy_actions(rng):
    # With little noise, an action from the wrong network or the wrong state stands out.
    endings = [(2, "aliased"), (3, "truncated")]
    yield steps_case(rng, endings, 12, batch_size=2, k=3, sigma=0.02, move=1.5)
    # A batch that is never ready leaves only the steps, which are quick. A kit records the first.
    yield steps_case(rng, endings, 2, batch_size=3, sigma=0.6)
    yield steps_case(rng, endings, 60, batch_size=61, k=3, sigma=2.0)
    yield steps_case(rng, [(8, "aliased")], 100, batch_size=101, k=3, sigma=0.25)


def noisy_actions_in_a_long_run(rng):
    # Its last steps make updates, for code that lowers the noise only once it learns.
    yield steps_case(rng, [(6, "aliased")], MOST_STEPS, MOST_STEPS - 10, k=3, sigma=0.15)


# TD3 and soft actor-critic


def twin_critics(rng, k, **outputs):
    return [Network.random(rng, INPUTS + k, 1, **outputs) for _ in range(2)]


def one_critic_lower(rng, k, which):
    """Return critics of which that one is lower everywhere, as outputs stay within 4 of `shift`."""
    return [Network.random(rng, INPUTS + k, 1, shift=-4.0 if n == which else 4.0) for n in (0, 1)]


def crossing_critics(rng, k):
    """Return critics that are equal where all inputs are 0, so that either may be the lower."""
    first, second = twin_critics(rng, k)
    return [first, replace(second, shift=round(value_at_zero(first) - value_at_zero(second), 2))]


def value_at_zero(critic):
    ends = np.cumsum([math.prod(shape) for shape in critic.shapes])
    _, hidden_bias, output_weight, [output_bias] = np.split(critic.weights(), ends[:-1])
    return float(output_weight @ np.tanh(hidden_bias) + output_bias)


def smoothing_case(rng, terminated, k=2, critics=None, max_action=1.5, **settings):
    """The scaled noise takes turns to be beyond its clip and within it, on either side."""
    sigma, noise_clip = rng.choice([0.4, 0.6]), max_action * rng.choice([0.55, 0.6])
    sizes = np.resize([1.8, -0.5, -1.8, 0.7, 0.3], (len(terminated), k))
    jitter = 1 + Tensor.random(rng, *sizes.shape, size=0.2).values
    critics = critics or crossing_critics(rng, k)
    return {
        "target_actor": Network.random(rng, INPUTS, k, bound=max_action, **settings.pop("at", {})),
        "target_critic_1": critics[0],
        "target_critic_2": critics[1],
        "batch": some_batch(rng, terminated, k, reward_size=settings.pop("reward_size", 2.0)),
        "noise": Tensor(sizes * jitter * noise_clip / sigma),
        "sigma": sigma,
        "noise_clip": noise_clip,
        "max_action": max_action,
        "gamma": some_gamma(rng),
        **settings,
    }


def smoothed_targets(rng):
    yield smoothing_case(rng, [0, 0, 0], at={"scale": 0.2})
    yield smoothing_case(rng, [0, 1, 0], k=3)
    for which, side in enumerate((1.0, -1.0)):
        # The actor is near one bound, so any noise towards that bound crosses it.
        at = {"shift": 2 * side, "scale": 0.2}
        yield smoothing_case(rng, [0, 0, 1, 0], critics=one_critic_lower(rng, 2, which), at=at)
    yield smoothing_case(rng, [0, 0, 0, 1] * 3, max_action=0.7)


def extreme_smoothing(rng):
    yield smoothing_case(rng, [0], k=1)
    yield smoothing_case(rng, [1, 1])
    yield smoothing_case(rng, [0, 0, 1], gamma=0.0)
    yield smoothing_case(rng, [0, 1, 0], k=1, gamma=1.0, sigma=0.0)
    critics = twin_critics(rng, 2, scale=60.0)
    yield smoothing_case(rng, [0, 1, 0, 0], critics=critics, reward_size=150.0)


def allowance(largest_u, largest_factor):
    """Return how far the 1e-6 that is allowed inside the logarithm can move a value or a gradient.

    With s = 1 / cosh(u)**2, it moves ln(s) by under 1e-6 / s, and the derivative by twice that.
    The chain rule multiplies this by `largest_factor` at most. Rounding s to float32 adds 2**-23.
    """
    return 2 * (1e-6 + 2**-23) * math.cosh(largest_u) ** 2 * largest_factor


LARGEST_U = 3.0  # as the docstring of `squashed_gaussian` promises
LARGEST_MEAN = 1.0


def squashing_case(rng, rows, k, log_stds=(-1.0, 0.5), sizes=(0.2, 1.5)):
    """Each u has a size between the two `sizes`, and the noise is what makes it so."""

    def between(low, high):
        return (low + high) / 2 + Tensor.random(rng, rows, k, size=(high - low) / 2).values

    mean, log_std = between(-LARGEST_MEAN, LARGEST_MEAN), between(*log_stds)
    u = between(*sizes) * np.resize([1, -1, -1, 1, -1], (rows, k))
    noise = (u - mean) / np.vectorize(math.exp)(log_std)
    return {"mean": Tensor(mean, True), "log_std": Tensor(log_std, True), "noise": Tensor(noise)}


def usual_draws(rng):
    yield squashing_case(rng, 2, 2, log_stds=(0.3, 0.7), sizes=(0.3, 0.9))
    yield squashing_case(rng, 3, 3)
    yield squashing_case(rng, 4, 2)


def extreme_draws(rng):
    yield squashing_case(rng, 1, 3)
    yield squashing_case(rng, 3, 1)
    yield squashing_case(rng, 2, 2, log_stds=(-0.2, 0.5), sizes=(2.7, 0.99 * LARGEST_U))
    yield squashing_case(rng, 2, 3, log_stds=(2.2, LARGE_LOG_STD))


# A soft actor's outputs and its noise stay within these, which bound u.
SOFT_MEAN, SOFT_LOG_STD, SOFT_NOISE = 0.7, 0.5, 1.0
SOFT_U = SOFT_MEAN + math.exp(SOFT_LOG_STD) * SOFT_NOISE
# No input or weight exceeds 1, so u moves with a weight by less than its own largest size.
SOFT_ALLOWANCE = allowance(SOFT_U, MOST_DIMENSIONS * SOFT_U)


def soft_case(rng, terminated, k=2, critics=None, outputs=None, **settings):
    """It has the arguments of both the critics' target and the actor's loss."""
    bound = (SOFT_MEAN,) * k + (SOFT_LOG_STD,) * k
    critics, batch = critics or crossing_critics(rng, k), some_batch(rng, terminated, k)
    return {
        "actor": Network.random(rng, INPUTS, k, heads=2, bound=bound, **outputs or {}),
        **dict(zip(("critic_1", "critic_2"), critics, strict=True)),
        **dict(zip(("target_critic_1", "target_critic_2"), critics, strict=True)),
        "batch": batch,
        "states": batch.states,
        "noise": Tensor.random(rng, len(terminated), k, size=SOFT_NOISE),
        "alpha": rng.choice([0.4, 0.5, 0.7]),
        "gamma": some_gamma(rng),
        **settings,
    }


def soft_batches(rng):
    yield soft_case(rng, [0, 0], outputs=POSITIVE_LOG_STD)
    for which in (0, 1):
        yield soft_case(
            rng, [0, 1, 0], k=3 - which, critics=one_critic_lower(rng, 3 - which, which)
        )
    yield soft_case(rng, [0, 0, 0, 1] * 3)


def extreme_soft_batches(rng):
    yield soft_case(rng, [0], k=3)
    yield soft_case(rng, [1, 1, 1], k=1, alpha=1.0)
    yield soft_case(rng, [0, 1, 0], k=1, alpha=0.0, gamma=1.0)
    yield soft_case(rng, [0, 0, 1], gamma=0.0)
    yield soft_case(rng, [0, 1, 0, 0], critics=twin_critics(rng, 2, scale=60.0))


def soft_checks(first, **options):
    cases = {first: soft_batches, "extreme batches": extreme_soft_batches}
    return tensor_checks(cases, tolerance=SOFT_ALLOWANCE, **options)


CHECKS = {
    "gaussian_reinforce": training_checks(
        {"short episodes": short_episodes, "other settings": extreme_episodes},
        draws=gaussian_actions,
        long_draws=gaussian_actions_in_a_long_run,
    ),
    "soft_update": tensor_checks({"averages": usual_shares, "tau of 0 and 1": extreme_shares}),
    "ddpg": training_checks(
        {"short runs": short_runs, "other settings": other_settings},
        draws=noisy_actions,
        long_draws=noisy_actions_in_a_long_run,
        squared_error=["critic"],
    ),
    "td3_target": tensor_checks(
        {"targets": smoothed_targets, "extreme batches": extreme_smoothing}, results=("targets",)
    ),
    "squashed_gaussian": tensor_checks(
        {"values and gradients": usual_draws, "extreme draws": extreme_draws},
        tolerance=allowance(LARGEST_U, LARGEST_U + LARGEST_MEAN),
    ),
    "sac_critic_target": soft_checks("targets", results=("targets",)),
    "sac_actor_loss": soft_checks(
        "value and gradient", results=("loss",), ignore=["critic_1", "critic_2"]
    ),
}
