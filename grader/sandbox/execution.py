"""Makes one call of a student's function, in the process where it was loaded."""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from ..environments.problems import Problem
from .calls import Call, Outcome, Rng
from .plain_data import to_plain
from .quick_choice import QuickGenerator
from .recording import RecordingEnv

_MUTABLE = (list, np.ndarray)
_RANDOM = (Rng, Problem)
# Taken now, since `np.random.seed = 0` is a slip that students make.
_seed_python, _seed_numpy = random.seed, np.random.seed


def seed_globals(seed: int) -> None:
    """They and `rng` expand a seed in different ways, so their streams are unrelated."""
    _seed_python(seed)
    _seed_numpy(seed % 2**32)


def prepare(call: Call) -> list[Any]:
    """The arguments as the function sees them. Also seeds every source of randomness it may use."""
    seed_globals(call.seed)
    arguments, rng = list(call.arguments), None
    for position, given in enumerate(arguments):
        if isinstance(given, _MUTABLE):
            arguments[position] = given.copy()
        elif type(given) not in (int, float) and isinstance(given, _RANDOM):
            rng = rng or QuickGenerator(np.random.PCG64(call.seed))
            arguments[position] = (
                rng
                if isinstance(given, Rng)
                else RecordingEnv(given, call.env_seed, call.max_episodes, rng)
            )
    return arguments


def execute(function: Callable[..., Any], call: Call) -> Outcome:
    arguments = prepare(call)
    if call.repeat is None:
        value = function(*arguments)
    else:
        value = [function(*arguments) for _ in range(call.repeat)]
    outcome = Outcome(to_plain(value))
    for position, (given, live) in enumerate(zip(call.arguments, arguments, strict=True)):
        if type(live) is RecordingEnv:
            played = live.played_copy()
            outcome.log, outcome.same_seed = played.actions_taken, played.same_seed
        elif isinstance(given, _MUTABLE) and to_plain(live) != to_plain(given):
            outcome.modified.append(position)
    return outcome
