"""The checks of a tabular agent that is a class, with points for each method.

A method's first check is one that the other methods' usual faults cannot spoil. Its harder checks
wait for the methods that it may call, and so do those of whole episodes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

import numpy as np

from ...drivers import pacman, rl_glue
from ...environments.problems import Ending, Scripted
from ...sandbox.calls import Driver
from ..base import Check
from ..cases import Case, Scenario
from ..exact import Exact
from ..frequencies import Frequencies
from ..groups import group
from ..replay import Replay
from .learning import learning_checks, require_option, waiting_for
from .worlds import Worlds, one_state, script, taking_turns

EPISODES = "whole episodes"
MOVES = ("north", "west", "south", "east")
DRAWS = 400  # of each case: enough to tell which method explores wrongly. Episodes give far more
VALUE_TOLERANCE = 1e-6  # relative, which allows for a table of float32

_Groups = Mapping[str, tuple[float, Sequence[Check]]]  # the usual weight and the checks of each
_Cases = Callable[[Random], Iterator[Case]]
_WORLDS = Worlds(zeros=True)


def pacman_checks(weights: Mapping[str, float] | None = None) -> list[Check]:
    """Return the checks of a Q-learning agent in the style of `grader.drivers.pacman`.

    `weights` changes the share of a method, by its name, or of "whole episodes".
    """
    value = partial(
        Exact, driver=pacman.state_value, results=("the state's value",), tolerance=_relative
    )
    best = partial(
        Exact, driver=pacman.greedy_value, results=("Q of the action",), tolerance=_relative
    )
    action = partial(Frequencies, driver=pacman.one_action, ties=True)
    watched = partial(Scenario, driver=pacman.watch, results=("Q",))
    unseen = Exact("getQValue", _one_state, driver=pacman.unseen_values, results=("Q",))
    values = _easy_then_hard(
        value, "computeValueFromQValues", _positive_values, _any_values, [unseen]
    )
    greedy = _easy_then_hard(
        best, "computeActionFromQValues", _positive_values, _any_values, [unseen]
    )
    actions = _easy_then_hard(action, "getAction", _exploring, _exploring_any_values, greedy)
    # With epsilon 1 no action is taken for being greedy, so even tied ones must be equally likely.
    actions.append(
        action("getAction, epsilon of 1", _only_exploring, ties=False, needs=["getAction"])
    )
    endings = [
        watched("watched runs", _WORLDS.tiny),
        watched("varied, watched", _WORLDS.varied),
        watched("rewards of 0", _sparse),
    ]
    updates = [
        Replay("update", [watched("runs with no ending", _unending)], weight=2),
        Replay("update, hard cases", endings, needs=["update", *_names(values)]),
    ]
    groups: _Groups = {
        "getQValue": (1, [unseen]),
        "computeValueFromQValues": (2, values),
        "computeActionFromQValues": (2, greedy),
        "getAction": (2, actions),
        "update": (3, updates),
        EPISODES: (2, _episodes(pacman.play, "Q", [*actions, *updates])),
    }
    return _weighted(groups, weights or {})


def rl_glue_checks(weights: Mapping[str, float] | None = None) -> list[Check]:
    """Return the checks of an epsilon-greedy agent in the style of `grader.drivers.rl_glue`.

    The update rule is the reference's. `weights` is as for `pacman_checks`.
    """
    played = partial(Scenario, driver=rl_glue.play, results=("q",))
    start = _choices_from_a_row("agent_start", rl_glue.first_action)
    unending = [played("runs with no ending", _unending), played("set values", _set_values)]
    step = [
        Replay("agent_step's update", unending, weight=2),
        *_choices_from_a_row("agent_step's action", rl_glue.next_action),
    ]
    endings = [played("episodes of one step", _single_steps), played("set, one step", _set_endings)]
    end = [Replay("agent_end", endings)]
    groups: _Groups = {
        "agent_start": (1, start),
        "agent_step": (5, step),
        "agent_end": (2, end),
        EPISODES: (2, _episodes(rl_glue.play, "q", [*start, *step, *end])),
    }
    return _weighted(groups, weights or {})


def _easy_then_hard(
    make: Callable[..., Check], method: str, easy: _Cases, hard: _Cases, called: Sequence[Check]
) -> list[Check]:
    """Return a method's two checks. `called` are those of the methods that it may call."""
    needs = [method, *_names(called)]
    return [make(method, easy), make(f"{method}, hard cases", hard, needs=needs)]


def _choices_from_a_row(name: str, driver: Driver) -> list[Check]:
    uniform = Frequencies(f"{name}, epsilon of 1", _unlearned_row, driver=driver, needs=[name])
    return [Frequencies(name, _rows, driver=driver, ties=True), uniform]


def _episodes(driver: Driver, result: str, methods: Sequence[Check]) -> list[Check]:
    checks = learning_checks(acts="greedily", worlds=_WORLDS, driver=driver, results=(result,))

    # Their usual names, such as "update rule", would be taken for those of a method's checks.
    def renamed(name: str) -> str:
        return f"episodes: {name}"

    for check in checks:
        check.name, check.needs = renamed(check.name), list(map(renamed, check.needs))
        check.change_scenarios(lambda s: replace(s, needs=s.needs and renamed(s.needs)))
    return waiting_for(_names(methods), checks)


def _weighted(groups: _Groups, weights: Mapping[str, float]) -> list[Check]:
    for name in weights:
        require_option("weights", name, list(groups))
    return [
        check
        for name, (usual, checks) in groups.items()
        for check in group(name, checks, weights.get(name, usual))
    ]


def _names(checks: Sequence[Check]) -> list[str]:
    return [check.name for check in checks]


def _relative(case: Case, expected: Any) -> Any:
    return VALUE_TOLERANCE * abs(expected)


def _one_state(rng: Random) -> Iterator[Case]:
    yield {"actions": MOVES}


def _state(rng: Random, values: Sequence[float], unseen: int = 0) -> Case:
    """Return a state with these values in some order, and so many actions that have none."""
    actions = rng.sample(MOVES, len(values) + unseen)
    seen = rng.sample(actions, len(values))
    return {"actions": tuple(actions), "values": dict(zip(seen, values, strict=True))}


def _tenths(rng: Random, count: int, scale: float = 1.0) -> list[float]:
    """Return distinct positive numbers, none of them whole."""
    numbers = rng.sample([n for n in range(1, 60) if n % 10], count)
    return [float(f"{n / 10 * scale:.6g}") for n in numbers]


def _positive_values(rng: Random) -> Iterator[Case]:
    for count in (2, 3, 4, 4):
        case = _state(rng, _tenths(rng, count))
        yield case
        yield case | {"actions": case["actions"][::-1]}


def _any_values(rng: Random) -> Iterator[Case]:
    """Yield negative, unseen, tied, close, tiny and huge values, and a state with no action."""
    yield _state(rng, [])
    yield _state(rng, [], unseen=2)
    for count in (1, 2, 3):
        one, other = sorted(_tenths(rng, 2))
        for case in (
            _state(rng, _tenths(rng, count, -1)),
            _state(rng, _tenths(rng, count, -1), unseen=1),
            _state(rng, _tenths(rng, count), unseen=1),
            _state(rng, [0.0, *_tenths(rng, count, -1)]),
            _state(rng, [0.0, *_tenths(rng, count)]),
            _state(rng, [-other, one, 0.0][:count], unseen=1),
            _state(rng, [one, one, other, -one][: count + 1]),
            _state(rng, [other, other, one, one][: count + 1]),
            _state(rng, [one + step * 5e-5 for step in range(count + 1)]),
            _state(rng, _tenths(rng, count + 1, 1e-9)),
            _state(rng, _tenths(rng, count + 1, -1e12)),
        ):
            yield case
            yield case | {"actions": case["actions"][::-1]}


def _exploring(rng: Random) -> Iterator[Case]:
    for count, epsilon in ((3, 0.0), (2, 0.8), (4, 0.3)):
        yield _state(rng, _tenths(rng, count)) | {"epsilon": epsilon, "repeat": DRAWS}


def _exploring_any_values(rng: Random) -> Iterator[Case]:
    for epsilon in (0.0, 1.0):
        yield _state(rng, []) | {"epsilon": epsilon, "repeat": 1}
    yield _state(rng, _tenths(rng, 1, -1)) | {"epsilon": 0.9, "repeat": 20}
    yield _state(rng, _tenths(rng, 3, -1)) | {"epsilon": 0.0, "repeat": 60}
    yield _state(rng, _tenths(rng, 2, -1), unseen=1) | {"epsilon": 0.6, "repeat": DRAWS}


def _only_exploring(rng: Random) -> Iterator[Case]:
    yield _state(rng, [], unseen=3) | {"epsilon": 1.0, "repeat": DRAWS}


def _unlearned_row(rng: Random) -> Iterator[Case]:
    yield {"values": [0.0] * 3, "epsilon": 1.0, "repeat": DRAWS}


def _rows(rng: Random) -> Iterator[Case]:
    for count, scale, epsilon in ((3, -1, 0.0), (3, 1e-9, 0.0), (2, 1, 0.8), (4, 1, 0.3)):
        repeat = DRAWS if epsilon else 40
        yield {"values": _tenths(rng, count, scale), "epsilon": epsilon, "repeat": repeat}


def _unending(rng: Random) -> Iterator[Case]:
    """Yield episodes that a time limit cuts short, with rewards that are seldom negative."""
    sizes = ((1, 2, [1]), (1, 2, [2]), (1, 2, [3]), (2, 2, [4]), (2, 3, [6]), (1, 3, [8]))
    for n_states, n_actions, lengths in (*sizes, (3, 2, [5, 5]), (2, 3, [14])):
        yield _WORLDS.by_hand(rng, n_states, n_actions, script(lengths, "truncated"), mean=4)


def _sparse(rng: Random) -> Iterator[Case]:
    """Yield two states in turn, of which one pays, so a reward of 0 must pass a value on."""
    paying = _tenths(rng, 2)
    for rewards in ([[0.0, 0.0], paying], [paying, [0.0, 0.0]]):
        env = Scripted(taking_turns(np.array(rewards), 0.0), script([4, 3]))
        yield _WORLDS.by_hand(rng, 2, 2, env.episodes, env=env)


def _single_steps(rng: Random) -> Iterator[Case]:
    for n_states, count in ((1, 1), (1, 2), (1, 3), (2, 3), (1, 5), (2, 6), (3, 9)):
        yield _WORLDS.by_hand(rng, n_states, 2, script([1] * count))


def _set_values(rng: Random, ending: Ending = "truncated") -> Iterator[Case]:
    """Yield tied, close, negative and huge initial values. Learning ties values only at 0."""
    low, middle, high = sorted(_tenths(rng, 3))
    for row in (
        [high, high],
        [high, low, high],
        [-low, -high, -low, -low],
        [middle, low, high, low],
        [low, high, high - 0.01],
        [-1e12 * low, -1e12 * high],
    ):
        case = _WORLDS.by_hand(rng, 1, len(row), script([1], ending))
        yield case | {"initial_q": np.array([row, row[::-1]])}
    # Any other reward would hide an error in such small values.
    env = Scripted(one_state([0.0, 0.0], noise=0.0), script([1], ending))
    for row in ([low, high], [1e-10 * low, 1e-10 * high]):
        yield _WORLDS.by_hand(rng, 1, 2, env.episodes, env=env) | {"initial_q": np.array([row] * 2)}


def _set_endings(rng: Random) -> Iterator[Case]:
    return _set_values(rng, "terminated")
