"""The usual checks of code that uses networks: functions of tensors, and training loops."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from random import Random
from typing import Any, Literal, get_args

from ...drivers.networks.calling import call_and_backward, count_updates, train
from ...sandbox.calls import Driver
from ..actions import Actions
from ..base import Check
from ..cases import Case, Scenario
from ..gradients import Gradients, Judging
from .learning import ACTIONS, UPDATE, require_option

Cases = Callable[[Random], Iterable[Case]]
Acts = Literal["greedily", "by preference"]
# Of CPU time for a scenario. A student's first use of some parts of torch imports much more of it.
SECONDS = 20.0
EFFORT = 0.2  # a step with torch costs many times one with a table


def tensor_checks(
    cases: Mapping[str, Cases],
    *,
    results: tuple[str, ...] = (),
    ignore: Collection[str] = (),
    squared_error: Collection[str] = (),
    tolerance: float = 0.0,
) -> list[Check]:
    """Return a check for each named family of cases, of a loss or another function of tensors.

    Each judges the result, the gradient that `backward` then leaves on every `Network` and on
    every `Tensor` with `grad`, and any change to an input. Later checks wait for the first.

    The gradients of the parameters in `ignore` are free. For a network in `squared_error`, a
    failure shows the targets. `tolerance` allows a relative error beyond that of rounding.
    """
    judging = Judging(_names(ignore), _names(squared_error), tolerance=tolerance)
    checks: list[Check] = []
    for name, generate in cases.items():
        scenario = _scenario(name, generate, call_and_backward, results=results)
        needs = [check.name for check in checks[:1]]
        checks.append(Gradients(name, [scenario], judging, weight=1 if checks else 2, needs=needs))
    return checks


def training_checks(
    updates: Mapping[str, Cases],
    *,
    draws: Cases | None = None,
    long_draws: Cases | None = None,
    acts: Acts = "by preference",
    squared_error: Collection[str] = (),
    constant_copies: bool = False,
) -> list[Check]:
    """Return the checks "update rule" and "action choice", of a loop that trains networks.

    The first replays each named family of `updates`, smallest first, and judges every `add`,
    `sample` and optimizer step. The second tests the actions in the runs of `draws`, and apart
    from those in `long_draws`, which go to the horizon. Without either it is left out.

    For a network in `squared_error`, a failure shows the targets. With `constant_copies`, no
    gradient may reach a copy of a network, such as a target network.
    """
    require_option("acts", acts, get_args(Acts))
    judging = Judging(squared_error=_names(squared_error), constant_copies=constant_copies)
    replayed = [_scenario(name, cases, train) for name, cases in updates.items()]
    checks: list[Check] = [Gradients(UPDATE, replayed, judging, weight=3)]
    drawn = [training_scenario("actions", draws)] if draws else []
    if long_draws:
        drawn.append(training_scenario("actions in a long run", long_draws, long=True))
    if drawn:
        ties = acts == "greedily"
        checks.append(Actions(ACTIONS, drawn, needs=[UPDATE], ties=ties, learned=True))
    return checks


def training_scenario(name: str, cases: Cases, *, long: bool = False) -> Scenario:
    """Return runs of a training loop for a test of its actions. They record no gradient."""
    results = ("optimizer steps", "those with a changed learning rate")
    return _scenario(name, cases, count_updates, long=long, results=results)


def _scenario(name: str, cases: Cases, driver: Driver, **options: Any) -> Scenario:
    return Scenario(name, cases, SECONDS, driver=driver, effort=EFFORT, **options)


def _names(parameters: Collection[str]) -> tuple[str, ...]:
    """Return the names as a tuple. A lone name is easily written without its comma."""
    return (parameters,) if isinstance(parameters, str) else tuple(parameters)
