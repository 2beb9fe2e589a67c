"""Makes one call of a student's function, in the process where it was loaded."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from ...environments.problems import Problem
from ...seeds import derive
from ..calls import Call, Outcome, Rng, Seed
from ..plain_data import result_to_plain, to_plain
from ..result_parts import as_reported
from .lenient import LenientEnv, open_env
from .quick_choice import QuickGenerator
from .randomness import seed_everything
from .recording import RecordingEnv, SettingError

_MUTABLE = (list, dict, set, np.ndarray)
_RANDOM = (Rng, Problem)
SEED_LIMIT = 2**31  # `np.random.seed` takes 32 bits, and code may add an episode's number


def prepare(call: Call, on_step: Callable[[], None] = lambda: None) -> list[Any]:
    """Return the arguments as the function sees them, and seed every source of randomness."""
    seed_everything(call.seed)
    arguments, rng = list(call.arguments), None
    for position, given in enumerate(arguments):
        if isinstance(given, _MUTABLE):
            arguments[position] = _copy(given)
        elif type(given) is Seed:
            arguments[position] = call.seed % SEED_LIMIT
        elif type(given) not in (int, float) and isinstance(given, _RANDOM):
            rng = rng or QuickGenerator(np.random.PCG64(call.seed))
            arguments[position] = (
                rng if isinstance(given, Rng) else open_env(given, call, rng, on_step)
            )
    return arguments


def execute(
    function: Callable[..., Any], call: Call, on_step: Callable[[], None] = lambda: None
) -> Outcome:
    """Make the call, and return its result as plain data, with the actions that it took."""
    try:
        arguments = prepare(call, on_step)
    except Exception as error:
        raise SettingError.unless_exhausted(error, []) from None
    result = result_of(function, call, arguments)
    if call.repeat is None:
        result = as_reported(result, call, arguments)
    outcome = Outcome(result_to_plain(result))
    for position, (given, live) in enumerate(zip(call.arguments, arguments, strict=True)):
        if type(live) in (RecordingEnv, LenientEnv):
            played = live.played_copy()
            outcome.log, outcome.same_seed = played.actions_taken, played.same_seed
        elif isinstance(given, _MUTABLE) and _differs(given, live):
            outcome.modified.append(position)
    return outcome


def result_of(function: Callable[..., Any], call: Call, arguments: list[Any]) -> Any:
    """Return the result of the call with these prepared arguments, or the list of its repeats."""
    if call.repeat is None:
        return call.make(function, arguments)
    seeds = [position for position, given in enumerate(call.arguments) if type(given) is Seed]
    results = []
    for _ in range(call.repeat):
        results.append(call.make(function, arguments))
        for position in seeds:  # with the same seed, right code would make the same draw again
            arguments[position] = derive(arguments[position], "repeat") % SEED_LIMIT
    return results


def _copy(given: Any) -> Any:
    is_flat = isinstance(given, np.ndarray) or (
        isinstance(given, list) and {float, int}.issuperset(map(type, given))
    )
    return given.copy() if is_flat else copy.deepcopy(given)


def _differs(given: Any, live: Any) -> bool:
    """Return whether the function has changed its copy of an argument. NaN equals NaN here."""
    if isinstance(given, set):
        return bool(given != live)
    if isinstance(given, dict):
        if isinstance(given, defaultdict) and given.default_factory:
            # Looking a key up creates its entry, which is no change.
            given = given | {key: given.default_factory() for key in live.keys() - given.keys()}
        if not isinstance(live, dict) or given.keys() != live.keys():
            return True
        return any(_differs(given[key], live[key]) for key in given)
    before, after = to_plain(given), to_plain(live)
    return bool(before != after) and repr(before) != repr(after)
