"""Measures the step size, discount or other setting that the student's code really uses."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..checks.runs import Run
from ..checks.solution import Solution, TooManySequencesError
from ..checks.values import FormError
from ..checks.wording import number
from .evidence import Evidence

DIGITS = 3  # significant, in a message
SECANT_STEPS = 12  # at most, in fitting a setting
FIRST_STEP = 0.01  # from the setting's given value
EXACT = 1e-6  # relative to the largest entry
# Some value explains any one wrong number of a run. It is confirmed by each further number that it
# fits, and by each further run that gives the same value.
FEWEST_CONFIRMATIONS = 2
LEAST_GAIN = 1e-4  # the share of the squared gaps that a further step must promise to remove
LARGEST_SETTING = 100.0  # a fit that gets this far has diverged


def changed_settings(evidence: Evidence) -> list[str]:
    """Return a sentence for each fractional argument that the code changes as it runs."""
    sentences = []
    for trace in evidence.failing[-1:]:
        given = zip(evidence.listing.parameters, trace.run.call.positional, strict=False)
        for variable, argument in given:
            used = [
                event.numbers[0]
                for event in trace.events
                if event.is_scalar and isinstance(event.site.node, ast.Name)
                if variable not in event.line.binds | event.line.changes
                if evidence.listing.variable(event.line, event.site.node) == variable
            ]
            if not (used and isinstance(argument, float)):
                continue
            start, first, last = (number(each, DIGITS) for each in (argument, used[0], used[-1]))
            if start != first or first != last:
                values = first if first == last else f"{first} at first and {last} at the end"
                sentences.append(f"In a run with {variable[1]} = {start}, your code used {values}.")
    return sentences


def fitted_setting(runs: Sequence[Run], parameters: Sequence[str], right: Solution) -> list[str]:
    """Return a sentence if the rule gives the student's results once one argument is changed."""
    try:
        unlike = [len({*np.abs(_gaps(run, right)).round(9).tolist()} - {0}) for run in runs]
    except (FormError, TooManySequencesError):
        return []
    fits = []
    for position, given in enumerate(runs[0].call.arguments):
        value = _fit(runs[0], position, right) if isinstance(given, float) else None
        others = [] if value is None else [_fit(run, position, right) for run in runs[1:]]
        if value is None or not others or None in others:
            continue
        if sum(unlike) - len(runs) + others.count(value) >= FEWEST_CONFIRMATIONS:
            fits.append((parameters[position], number(given, DIGITS), number(value, DIGITS)))
    # Where two fit, as gamma and lambda may, there is no telling which is off.
    return [
        f"In a run with {name} = {given}, your result is just what the rule gives with "
        f"{name} = {value}."
        for name, given, value in fits
        if len(fits) == 1 and given != value
    ]


def _fit(run: Run, position: int, right: Solution) -> float | None:
    def gaps_at(value: float) -> np.ndarray:
        arguments = list(run.call.arguments)
        arguments[position] = value
        return _gaps(replace(run, call=replace(run.call, arguments=tuple(arguments))), right)

    try:
        return _root(gaps_at, run.call.arguments[position])
    except (ArithmeticError, ValueError, FormError, TooManySequencesError):
        return None  # the rule has no result there


def _root(gaps_at: Callable[[float], np.ndarray], start: float) -> float | None:
    """Return the value at which all the gaps vanish, by secant steps in least squares."""
    before, value = start, start + FIRST_STEP
    old = gaps_at(before)
    size = np.abs(old).max()
    for _ in range(SECANT_STEPS):
        new = gaps_at(value)
        if np.abs(new).max() <= EXACT * size:
            return round(value, 6)
        change = new - old
        if not (change @ new) ** 2 > LEAST_GAIN * (change @ change) * (new @ new):
            return None  # the gaps are as small as this setting can make them
        step = (value - before) * float(change @ new / (change @ change))
        before, value, old = value, value - step, new
        if not abs(value) < LARGEST_SETTING:
            return None
    return None


def _gaps(run: Run, right: Solution) -> np.ndarray:
    """Return each entry of the student's result less the rule's. Hidden draws leave no one rule."""
    if not run.plays:
        expected = right.answer(run)
    elif len(candidates := right.candidates(run)) == 1:
        expected = candidates[0].result
    else:
        raise TooManySequencesError
    pairs = zip(run.result_like(expected), expected, strict=True)
    return np.concatenate([(mine - theirs).ravel() for mine, theirs in pairs])
