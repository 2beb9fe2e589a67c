"""Says what to use in place of an attribute that `env` or `rng` does not have."""

from __future__ import annotations

import gymnasium as gym
import numpy as np

from .recording import RecordingEnv

_SIZES = "Its sizes are `env.observation_space.n` and `env.action_space.n`."
_NO_MODEL = "Its model is hidden: learn from what `env.reset` and `env.step` return."
_NO_LIMIT = "Play each episode until `terminated` or `truncated`."
# What tutorials and the old Gym library use, and what to do in its place.
_INSTEAD = {
    **dict.fromkeys(("nS", "nA", "n_states", "n_actions", "num_states", "num_actions"), _SIZES),
    **dict.fromkeys(("P", "R", "table", "desc", "s", "state", "env"), _NO_MODEL),
    **dict.fromkeys(("_max_episode_steps", "max_episode_steps", "limit"), _NO_LIMIT),
    "seed": "That method is from the old Gym library. Delete the call: `env` is seeded for you.",
}

# What `np.random` and Python's `random` have and a generator lacks, and what to use in its place.
_ON_A_GENERATOR = {
    **dict.fromkeys(
        ("randint", "randrange", "random_integers"), "`rng.integers(n)` draws 0 to n - 1."
    ),
    **dict.fromkeys(("rand", "random_sample", "sample"), "`rng.random()` draws from 0 to 1."),
    "randn": "`rng.standard_normal()` draws a normal number.",
    "choices": "`rng.choice(n, p=probabilities)` draws one of n options.",
    "seed": "Delete the call: `rng` is seeded for you.",
}


def explain_missing(error: AttributeError) -> str | None:
    """Return what to say if the code asked `env` or `rng` for something that it lacks."""
    if isinstance(error.obj, RecordingEnv | gym.Wrapper):
        name = str(error.name)
        return f"AttributeError: `env` has no `{name}`. {_INSTEAD.get(name, '')}".rstrip()
    if isinstance(error.obj, np.random.Generator):
        advice = _ON_A_GENERATOR.get(str(error.name), "")
        lack = f"`rng` is a numpy Generator, which has no `{error.name}`."
        return f"AttributeError: {lack} {advice}".rstrip()
    return None
