"""Tests the tests: their levels add up, they keep to a level, and they notice a wrong epsilon."""

from __future__ import annotations

import inspect
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ..checks import Actions, Check, Converges
from ..course import Exercise
from ..course.model import FALSE_FAILURE_BOUND
from ..parameters import EPSILON, RNG, parameter_for
from ..sandbox.calls import Call
from .bench import Bench, wrapped
from .binomial import at_least
from .report import AuditRecord, PartPlan, Task
from .right_variants import other_tie_breaks
from .tie_breaks import TIE_BREAKS, TieBreaker

LOOSE_LEVEL = 0.2  # high enough that a few dozen gradings show whether a test keeps to its level
SIGNIFICANCE = 1e-5  # of each verdict that a test rejects too often
ROUNDING = 1e-12  # relative, in a sum of levels
EPSILON_FACTORS = (0.75, 1.25)
NO_EPSILON = (
    "There is no test of power, since no parameter is known to be epsilon. If one is, say so "
    'with names={"its_name": "epsilon"}.'
)


class _Loosened(Exercise):
    """An exercise whose statistical checks have the loose level."""

    @property
    def level(self) -> float:
        return LOOSE_LEVEL


def plan_levels(bench: Bench) -> PartPlan:
    """Plan the sum of the levels. The bound is for a submission, so it takes the whole course."""
    records = [
        AuditRecord(f"{exercise.name}: {check.name}", figures={"level": exercise.level})
        for exercise in bench.course.exercises.values()
        if not exercise.assignment.missing_packages()
        for check in exercise.checks
        if check.statistical
    ]
    levels = [record.figures["level"] for record in records]
    total = math.fsum(levels)
    if not levels:
        return PartPlan([], "No check is statistical.")
    whole = AuditRecord("The whole course", figures={"level": total})
    if total > FALSE_FAILURE_BOUND * (1 + ROUNDING):
        whole.failure = f"The levels add up to {total:.3g}."
    return PartPlan(
        [*records, whole],
        f"The course's {len(levels)} statistical checks each fail right code with chance at most "
        f"{max(levels):.2g}: {total:.2g} in all, where {FALSE_FAILURE_BOUND:g} is allowed.",
    )


def plan_calibration(bench: Bench) -> PartPlan:
    """Plan gradings of right code at a loose level, to see that each test keeps to it."""
    tasks = [
        Task(
            (exercise.name, check.name, style),
            [exercise],
            partial(_calibrate, bench, exercise, check, style, source),
        )
        for exercise in bench.exercises
        for check in exercise.checks
        if check.statistical and not isinstance(check, Converges)  # bands have their own part
        for style, source in _right_styles(exercise, check).items()
    ]
    return PartPlan(
        tasks,
        f"With the level loosened to {LOOSE_LEVEL:.0%}, right code was rejected in "
        "{rejected:,} of {gradings:,} gradings.",
        "A replay must find the reference's true probabilities: see docs/draws.md.",
        lambda counts: [_judged("All checks together", counts, shown={})],
    )


def plan_power(bench: Bench) -> PartPlan:
    """Plan gradings of the reference with a wrong epsilon, to see that it is caught."""
    tasks: list[Any] = []
    for exercise in bench.exercises:
        checks = [check for check in exercise.checks if isinstance(check, Actions)]
        if name := _epsilon_of(exercise, checks):
            tasks += [
                Task(
                    (exercise.name, factor),
                    [exercise],
                    partial(_power, bench, exercise, name, factor),
                )
                for factor in EPSILON_FACTORS
            ]
        elif any(check.ties for check in checks):
            tasks.append(AuditRecord(exercise.name, note=NO_EPSILON))
    return PartPlan(
        tasks,
        "An epsilon that is off by a quarter was caught in {caught:,} of {gradings:,} gradings.",
        "The check of the actions needs more draws, at a large epsilon, with one best action.",
    )


def _right_styles(exercise: Exercise, check: Check) -> dict[str, str]:
    styles = {"as written": exercise.course.reference.source(exercise.name)}
    names = check.scenarios[0].names
    rng = parameter_for(RNG, exercise.parameters, names)
    if not (isinstance(check, Actions) and check.ties):
        return styles
    if in_source := other_tie_breaks(exercise):
        return styles | in_source
    if rng:
        epsilon = parameter_for(EPSILON, exercise.parameters, names) or "0"
        for name, which in TIE_BREAKS.items():
            breaker = {rng: f"TieBreaker({rng}, {epsilon}, {which})"}
            styles[f"ties to the {name}"] = wrapped(
                exercise, inspect.getsource(TieBreaker), **breaker
            )
    return styles


def _calibrate(
    bench: Bench, exercise: Exercise, check: Check, style: str, source: str
) -> AuditRecord:
    subject = f"{exercise.name}: {check.name}, {style}"
    loose = _Loosened(exercise.name, exercise.points, exercise.assignment)
    seeds = bench.seeds(bench.budget.loose, subject)
    rejected = sum(bench.fails(loose, check, source, seed) for seed in seeds)
    counts = Counter(gradings=len(seeds), rejected=rejected)
    return _judged(subject, counts, shown=dict(counts))


def _judged(subject: str, counts: Counter[str], shown: dict[str, int]) -> AuditRecord:
    rejected, gradings = counts["rejected"], counts["gradings"]
    chance = min(at_least(rejected, gradings, LOOSE_LEVEL), 1.0)
    record = AuditRecord(subject, shown, figures={"p_value": chance})
    if chance <= SIGNIFICANCE:
        record.failure = (
            f"Right code was rejected {rejected} times in {gradings}. A test that kept to its "
            f"level would do that with chance {chance:.1g}."
        )
    return record


def _epsilon_of(exercise: Exercise, checks: Sequence[Check]) -> str | None:
    """Return the author's name for epsilon, if the cases of these checks give a number for it."""
    for scenario in (each for check in checks for each in check.scenarios):
        arguments = scenario.arguments(
            scenario.cases(0)[0], scenario.parameters(exercise.parameters)
        )
        name = parameter_for(EPSILON, arguments, scenario.names)
        if name and isinstance(arguments[name], int | float):
            return name
    return None


def _power(bench: Bench, exercise: Exercise, epsilon: str, factor: float) -> AuditRecord:
    """Grade the reference with another epsilon than the one that it is judged by."""
    subject = f"{exercise.name}, with {epsilon} times {factor}"
    source = exercise.course.reference.source(exercise.name)

    def skewed(call: Call) -> Call:
        named = zip(call.names, call.arguments, strict=True)
        arguments = (min(x * factor, 1.0) if name == epsilon else x for name, x in named)
        return replace(call, arguments=tuple(arguments))

    def miss(seed: int) -> str:
        return "" if bench.rejects(exercise, source, seed, skewed) else "Passes"

    return bench.count_misses(miss, bench.budget.power, subject).record(subject, "caught")
