"""Simpler settings of a scenario. Each switches off one part of a rule, and so the mistakes in it.

They earn no check's points. They show what wrong code does get right, and tell its mistakes apart.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from ...environments.observations import PolicyTable
from ...environments.problems import Scripted
from ...parameters import parameter_for, usual_name
from ..cases import Case, Scenario, problem_of, value_of, with_problem

CASES_OF_A_SETTING = 7
POLICIES = ("policy", "behavior", "target")


@dataclass(frozen=True)
class Setting:
    """A change of a case that makes the rule simpler."""

    words: str  # completes "It is right ..."
    parameters: tuple[str, ...]  # that a function must have
    change: Callable[[Case], Case]


SETTINGS = (
    Setting("when gamma is 0", ("gamma",), lambda case: {"gamma": 0.0}),
    # Not for a model, whose values may then be infinite.
    Setting("when gamma is 1", ("gamma", "env"), lambda case: {"gamma": 1.0}),
    Setting("when gamma is 1", ("gamma", "rewards"), lambda case: {"gamma": 1.0}),
    Setting("when alpha is 1", ("alpha",), lambda case: {"alpha": 1.0}),
    Setting("when n is 1", ("n",), lambda case: {"n": 1}),
    Setting("when lam is 0", ("lam",), lambda case: {"lam": 0.0}),
    Setting("when lam is 1", ("lam",), lambda case: {"lam": 1.0}),
    Setting("when epsilon is 0", ("epsilon",), lambda case: {"epsilon": 0.0}),
    Setting("when tail_value is 0", ("tail_value",), lambda case: {"tail_value": 0.0}),
    Setting("when n_planning is 0", ("n_planning",), lambda case: {"n_planning": 0}),
    Setting("when alpha_w is 0", ("alpha_w",), lambda case: {"alpha_w": 0.0}),
    Setting(
        "when the two policies are the same",
        ("target", "behavior"),
        lambda case: {"target": value_of(case, "behavior")},
    ),
)


def simpler_scenarios(scenario: Scenario, parameters: Sequence[str]) -> dict[str, Scenario]:
    """Return the scenario's smallest cases in each setting that the function has, by its words."""
    own = scenario.parameters(parameters)
    simpler = {}
    for setting in SETTINGS:
        found = [parameter_for(usual, own, scenario.names) for usual in setting.parameters]
        if all(found):
            words = setting.words.replace(f"when {setting.parameters[0]} ", f"when {found[0]} ")
            cases = _Simplified(scenario, setting)
            simpler[words] = scenario.with_cases(f"{scenario.name}, {words}", cases)
    return simpler


@dataclass(frozen=True)
class _Simplified:
    """A generator of a scenario's smallest cases, in one setting."""

    scenario: Scenario
    setting: Setting

    def __call__(self, rng: Random) -> Iterator[Case]:
        for case in islice(self.scenario.generate(rng), CASES_OF_A_SETTING):
            changed, names = self.setting.change(case), self.scenario.names
            # The case may have the setting under the author's name.
            same = {key: changed.get(usual_name(key, names), old) for key, old in case.items()}
            yield same | changed


def _sure(policy: Any) -> Any:
    if isinstance(policy, PolicyTable):
        return PolicyTable.fromkeys(policy, np.ones(1))
    return np.ones((len(policy), 1)) if isinstance(policy, list | np.ndarray) else policy


def with_one_action(case: Case) -> Case | None:
    """Return the case with its first action alone, so that all code has the same experience."""
    problem = problem_of(case)
    if not isinstance(problem, Scripted):
        return None
    table = replace(problem.table, outcomes=[row[:1] for row in problem.table.outcomes])
    sure = {name: _sure(case[name]) for name in POLICIES if name in case}
    if "initial_theta" in case:
        sure["initial_theta"] = case["initial_theta"][:, :1]
    return with_problem(case | sure, replace(problem, table=table))
