"""Measures convergence bands by running the reference many times, and verifies stored ones."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..checks import Converges
from ..checks.actions import allows_ties
from ..checks.bands import Band, read_bands, write_bands
from ..checks.cases import episodes_of, with_episodes
from ..checks.entries import Entries
from ..checks.values import rounding
from ..course import Assignment, Exercise
from ..course.discovery import is_writable
from ..course.reference import EditError
from ..engine.pool import run_all
from ..errors import course_error
from ..parameters import EPSILON, parameter_for
from ..sandbox.child.execution import prepare
from ..sandbox.plain_data import result_to_plain
from ..seeds import derive
from .bench import Bench
from .binomial import beyond_rank
from .report import AuditRecord, PartPlan, Task
from .right_variants import other_tie_breaks
from .tie_breaks import TIE_BREAKS, TieBreaker

RUNS = 1000  # of the reference, whose RANK-th largest error is the band's width
RANK = 10  # so right code needs a second run about once in a hundred gradings
SIGNIFICANCE = 1e-5  # of the verdict that a stored band no longer fits the reference
WIDTH_DECIMALS, TRUTH_DECIMALS = 6, 12  # as stored in bands.json
# A stored truth is still current if it differs only as a solver's rounding may between machines.
TRUTH_RTOL, TRUTH_ATOL = 1e-7, 1e-9


def update_bands(assignment: Assignment, jobs: int | None, anew: bool = False) -> list[str]:
    """Measure the bands that are missing or out of date, or all `anew`. Returns their keys."""
    if not (is_writable(assignment.course) and os.access(assignment.folder, os.W_OK)):
        return []
    stored, wanted = read_bands(assignment.folder), _checks(assignment)
    stale = [key for key in wanted if anew or not _current(stored.get(key), *wanted[key])]
    measured = run_all(_measure_key, [(wanted[key][0], key) for key in stale], jobs)
    bands = stored | dict(measured)
    if stale or stored.keys() != wanted.keys():
        write_bands(assignment.folder, {key: bands[key] for key in wanted})
    return stale


def plan_bands(bench: Bench, measured: list[str]) -> PartPlan:
    """Plan the verification of each stored band. Those in `measured` were just written."""
    tasks = [
        Task(
            (key, key in measured),
            [exercise],
            partial(_verify, bench, exercise, key, key in measured),
        )
        for exercise in bench.exercises
        for key, (owner, _) in _checks(exercise.assignment).items()
        if owner is exercise
    ]
    return PartPlan(
        tasks, "{missed:,} of {runs:,} fresh runs ended outside the {bands} stored bands."
    )


def measure(exercise: Exercise, check: Converges) -> Band:
    """Return the widest band of any allowed reading or tie-break."""
    truth = _truth(exercise, check)
    width = max(
        float(np.sort(_errors(exercise, check, function, truth, RUNS, "band"))[-RANK])
        for function in _right_functions(exercise, check)
    )
    width += rounding(RUNS) * float(np.abs(truth).max())
    rounded_up = float(np.ceil(width * 10**WIDTH_DECIMALS) / 10**WIDTH_DECIMALS)
    return Band(
        check.fingerprint,
        truth.round(TRUTH_DECIMALS).tolist(),
        rounded_up,
        RUNS,
        RANK,
        _keys(truth),
    )


def _verify(bench: Bench, exercise: Exercise, key: str, measured: bool) -> AuditRecord:
    check = _checks(exercise.assignment)[key][1]
    band = read_bands(exercise.assignment.folder).get(key)
    if band is None or not _current(band, exercise, check):
        failure = "Its band is missing or out of date, and this course cannot be written to."
        return AuditRecord(key, failure=failure)
    truth, runs = band.true_values(), bench.budget.band_runs
    misses = [
        int((_errors(exercise, check, function, truth, runs, bench.seed) > band.width).sum())
        for function in _right_functions(exercise, check)
    ]
    record = AuditRecord(key, {"bands": 1, "runs": runs * len(misses), "missed": sum(misses)})
    if measured:
        record.note = f"Measured a band of {band.width:.3g}, and wrote it to bands.json."
    if not band.width < _untrained_error(exercise, check, truth):
        record.failure = (
            f"Its band of {band.width:.3g} is so wide that a table that has learned nothing "
            "passes. Give the problem more episodes, or values further from zero."
        )
        return record
    record.figures = {
        "width": band.width,
        "miss_bound": band.miss_bound(exercise.level / 2),
        "tries": band.tries(exercise.level),
    }
    if beyond_rank(max(misses), runs, band.rank, band.runs) <= SIGNIFICANCE:
        record.failure = (
            f"{max(misses)} of {runs} fresh runs missed its band, which {band.rank} of "
            f"{band.runs} should. If the reference has changed, run `grade audit --measure-bands`."
        )
    return record


def _checks(assignment: Assignment) -> dict[str, tuple[Exercise, Converges]]:
    return {
        check.key(exercise.name): (exercise, check)
        for exercise in assignment.exercises
        for check in exercise.checks
        if isinstance(check, Converges)
    }


def _current(band: Band | None, exercise: Exercise, check: Converges) -> bool:
    if band is None or band.fingerprint != check.fingerprint:
        return False
    truth = _truth(exercise, check)
    if _keys(band.true_values()) != _keys(truth):
        return False
    return np.shape(band.truth) == truth.shape and np.allclose(
        band.truth, truth, TRUTH_RTOL, TRUTH_ATOL
    )


def _keys(truth: np.ndarray) -> Any:
    return truth.spellings if isinstance(truth, Entries) else None


def _measure_key(item: tuple[Exercise, str]) -> tuple[str, Band]:
    exercise, key = item
    return key, measure(*_checks(exercise.assignment)[key])


def _truth(exercise: Exercise, check: Converges) -> np.ndarray:
    try:
        return check.true_values()
    except Exception as error:
        raise course_error(error, exercise.assignment.folder / "checks.py") from error


def _right_functions(exercise: Exercise, check: Converges) -> Iterator[Callable[..., Any]]:
    reference = exercise.course.reference
    yield reference.function(exercise.name)
    scenario = check.scenarios[0]
    arguments = scenario.arguments(check.case, scenario.parameters(exercise.parameters))
    epsilon = arguments.get(parameter_for(EPSILON, arguments, scenario.names) or "", 0)
    if in_source := other_tie_breaks(exercise):
        for source in in_source.values():
            namespace: dict[str, Any] = {"__name__": __name__}
            exec(source, namespace)
            yield namespace[exercise.name]
    elif epsilon < 1 and allows_ties(exercise.checks):
        for which in TIE_BREAKS.values():
            yield partial(_breaking_ties, reference.function(exercise.name), epsilon, which)
    for reading in exercise.course.readings.values():
        for edits in reading.edits_for(exercise.name):
            try:
                yield reference.function(exercise.name, edits)
            except (EditError, SyntaxError):
                continue  # reported with the right code, by file and field


def _breaking_ties(
    function: Callable[..., Any], epsilon: float, which: int, /, *given: Any, **named: Any
) -> Any:
    def changed(value: Any) -> Any:
        is_rng = isinstance(value, np.random.Generator)
        return TieBreaker(value, epsilon, which) if is_rng else value

    return function(*map(changed, given), **{name: changed(x) for name, x in named.items()})


def _errors(
    exercise: Exercise,
    check: Converges,
    function: Callable[..., Any],
    truth: np.ndarray,
    runs: int,
    purpose: object,
) -> np.ndarray:
    errors = []
    for run in range(runs):
        [(_, call)] = check.scenarios[0].calls(exercise.parameters, derive(purpose, run))
        try:
            errors.append(_error(check, call.make(function, prepare(call)), truth))
        except Exception as error:
            raise course_error(error, exercise.reference_file) from error
    return np.array(errors)


def _error(check: Converges, result: Any, truth: np.ndarray) -> float:
    estimate = check.estimate(result_to_plain(result), truth)
    error = float(np.abs(estimate - truth).max())
    return math.inf if math.isnan(error) else error


def _untrained_error(exercise: Exercise, check: Converges, truth: np.ndarray) -> float:
    """Return the error of zeros, or of what the reference starts from if that is closer."""
    of_zeros = float(np.abs(truth).max())
    if episodes_of(check.case) is None:
        return of_zeros
    idle = replace(check.scenarios[0], generate=lambda rng: [with_episodes(check.case, 0)])
    [(_, call)] = idle.calls(exercise.parameters, 0)
    try:
        with np.errstate(all="ignore"):
            start = call.make(exercise.course.reference.function(exercise.name), prepare(call))
        return min(of_zeros, _error(check, start, truth))
    except Exception:  # a function need not have a result before its first episode
        return of_zeros
