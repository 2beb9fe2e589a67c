"""Finds code that ignores its `rng`, by making a call again with a new seed.

Code that seeds itself passes any test of one run. But right code almost never repeats an
improbable sequence of actions.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..reports.text import plural
from .base import Finding, Trial
from .betting import Sample
from .conduct import examine_conduct
from .findings import about_call
from .runs import Run


def examine_repeats(trial: Trial, samples: Sequence[Sample], threshold: float) -> Finding | None:
    """Return a finding if the code repeats actions that right code would almost never repeat."""
    # Twice the threshold pays for the choice among runs and among sequences of hidden draws, and
    # leaves room for draws at near ties, whose probabilities may be misjudged.
    runs = _improbable_runs(samples, -2 * threshold)
    for run in runs:
        if not is_repeated(trial, run):
            return examine_conduct(trial, trial.again(run))
    choices = [choice for run in runs for choice in _choices(run)]
    if len(set(choices)) < 2:
        return None
    text = (
        f"Called twice with a different `rng`, your code made the same "
        f"{plural(len(choices), 'draw')} both times."
    )
    if len(runs) > 1:
        text += f" They are those of {len(runs)} short runs, of which this is one."
    return about_call(runs[-1], text, disagreement=True)


def is_repeated(trial: Trial, run: Run) -> bool:
    """Return whether the code makes the same choices when its randomness is seeded anew."""
    second = trial.again(run)
    return not second.outcome.fault and _choices(second) == _choices(run)


def _improbable_runs(samples: Sequence[Sample], log_limit: float) -> list[Run]:
    """Return the shortest run that is less probable than the limit, or a few that are together."""
    possible = {s.run: log_p for s in samples if (log_p := s.log_repeat_probability) > -math.inf}
    if alone := [run for run, log_p in possible.items() if log_p < log_limit]:
        return [min(alone, key=lambda run: len(_choices(run)))]
    runs = []
    for run in sorted(possible, key=possible.__getitem__):
        runs.append(run)
        log_limit -= possible[run]
        if log_limit > 0:
            return runs
    return []


def _choices(run: Run) -> list[int]:
    return run.tape.actions if run.plays else run.outcome.value
