"""Makes one call of a student's function, in the process where it was loaded."""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from ..environments.problems import Problem
from ..seeds import derive
from .calls import Call, Outcome, Rng
from .plain_data import to_plain
from .quick_choice import QuickGenerator
from .recording import RecordingEnv

_MUTABLE = (list, np.ndarray)


def prepare(call: Call) -> list[Any]:
    """The arguments as the function sees them. Also seeds every source of randomness it may use."""
    random.seed(derive(call.seed, "random"))
    np.random.seed(derive(call.seed, "np.random") % 2**32)
    rng = QuickGenerator(np.random.PCG64(derive(call.seed, "rng")))
    return [_live(argument, call, rng) for argument in call.arguments]


def execute(function: Callable[..., Any], call: Call) -> Outcome:
    arguments = prepare(call)
    if call.repeat is None:
        value = function(*arguments)
    else:
        value = [function(*arguments) for _ in range(call.repeat)]
    outcome = Outcome(to_plain(value))
    for position, (given, live) in enumerate(zip(call.arguments, arguments, strict=True)):
        if isinstance(live, RecordingEnv):
            outcome.log, outcome.same_seed = live.actions_taken, live.same_seed
        elif isinstance(given, _MUTABLE) and to_plain(live) != to_plain(given):
            outcome.modified.append(position)
    return outcome


def _live(argument: Any, call: Call, rng: np.random.Generator) -> Any:
    if isinstance(argument, _MUTABLE):
        return argument.copy()
    if isinstance(argument, Rng):
        return rng
    if type(argument) not in (int, float) and isinstance(argument, Problem):
        return RecordingEnv(argument, call.env_seed, call.max_episodes, rng)
    return argument
