"""Measures convergence bands, by running the reference many times."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from ..checks import Converges
from ..checks.bands import Band, read_bands, write_bands
from ..checks.values import rounding
from ..course import Assignment, Exercise
from ..engine.pool import run_all
from ..sandbox.execution import prepare
from ..seeds import derive

RUNS = 1000
RANK = 10  # so right code needs a second run about once in a hundred gradings


def update_bands(assignment: Assignment, jobs: int | None, anew: bool = False) -> list[str]:
    """Measure the bands that are missing or out of date, or all `anew`. Returns their keys."""
    stored = read_bands(assignment.folder)
    wanted = {
        check.key(exercise.name): (exercise, index)
        for exercise in assignment.exercises
        for index, check in enumerate(exercise.checks)
        if isinstance(check, Converges)
    }
    stale = [key for key in wanted if anew or not _current(stored.get(key), *wanted[key])]
    bands = stored | dict(run_all(partial(_measure_key, wanted), stale, jobs))
    if stale or stored.keys() != wanted.keys():
        write_bands(assignment.folder, {key: bands[key] for key in wanted})
    return stale


def measure(exercise: Exercise, check: Converges) -> Band:
    """The widest band of any allowed reading."""
    truth = np.asarray(check.truth(check.case), dtype=float)
    readings = [
        edits
        for reading in exercise.course.readings.values()
        for edits in reading.edits_for(exercise.name)
    ]
    width = 0.0
    for edits in [(), *readings]:
        function = exercise.course.reference.function(exercise.name, edits)
        errors = []
        for run in range(RUNS):
            [(_, call)] = check.scenarios[0].calls(exercise.parameters, derive("band", run))
            result = np.asarray(function(*prepare(call)), dtype=float)
            errors.append(np.abs(check.estimate(result, truth) - truth).max())
        width = max(width, float(np.sort(np.nan_to_num(errors, nan=math.inf))[-RANK]))
    width += rounding(RUNS) * float(np.abs(truth).max())
    return Band(check.fingerprint, truth.round(12).tolist(), round(width, 6), RUNS, RANK)


def _check(exercise: Exercise, index: int) -> Converges:
    check = exercise.checks[index]
    assert isinstance(check, Converges)
    return check


def _current(band: Band | None, exercise: Exercise, index: int) -> bool:
    return band is not None and band.fingerprint == _check(exercise, index).fingerprint


def _measure_key(wanted: dict[str, tuple[Exercise, int]], key: str) -> tuple[str, Band]:
    exercise, index = wanted[key]
    return key, measure(exercise, _check(exercise, index))
