"""Records a solution for continuous actions, where its answer is a quadratic function of them.

On fixed experience, that holds for a linear Gaussian policy throughout, and for any Gaussian
policy up to its first update. It is not assumed, but tried on other actions.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..checks.cases import Scenario, episodes_of, steps_of
from ..checks.runs import Run
from ..checks.solution import Solution
from ..checks.values import differing, layout_of, rounding
from ..recorded.answers import stored_layout
from ..recorded.picks import Pick, cases_of, fingerprint
from ..recorded.quadratics import evaluate
from ..sandbox.calls import RESET, Log, Outcome

MAX_NUMBERS = 24  # in a run's actions. Each costs two replays, for each solution
EPISODE_COUNTS = (2, 1)  # the first that can be recorded is used
TRIAL_SPREADS = (0.3, 1.0, 3.0) * 2  # of the random actions on which a fit is tried
SHARE_OF_TOLERANCE = 0.25  # that a fit may use up; the rest is for the student's rounding


def fixed_runs(
    scenario: Scenario, parameters: Sequence[str], pick: Pick
) -> Iterator[tuple[Pick, Run]]:
    """Yield ever shorter forms of a case, each with a run whose actions are all 0."""
    asked = cases_of(scenario, pick.seed)[pick.number]
    for count in EPISODE_COUNTS:
        if count > (episodes_of(asked) or count) or not (episodes_of(asked) or steps_of(asked)):
            continue
        cut = pick._replace(fixed_episodes=count)
        case, call = cut.build(scenario, parameters)
        run = Run(scenario, pick.seed, pick.number, case, call, Outcome())
        if log := _log_of_zeros(run):
            run = replace(run, outcome=Outcome(log=log))
            yield cut._replace(fingerprint=fingerprint(call)), run


def _log_of_zeros(run: Run) -> Log | None:
    """Return the log of a whole run, or None if its actions hold too many numbers."""
    dynamics, zeros = run.problem.open(0), np.zeros(run.problem.spaces()[1].shape)
    log: Log = []
    ended, is_playing = 0, False
    for step in range(1, MAX_NUMBERS // zeros.size + 1):
        if not is_playing:
            dynamics.reset()
            log.append(RESET)
        log.append(zeros.ravel().tolist())
        is_playing = not any(dynamics.step(zeros)[2:])
        ended += not is_playing
        if ended == run.call.max_episodes or step == run.call.max_steps:
            return log
    return None


def fit(run: Run, solution: Solution, nudge: int = 0) -> dict[str, Any] | None:
    """Return the entry that grader/recorded/quadratics.py reads, or None if there can be none."""
    shape = np.shape(run.tape.actions)
    units = np.eye(int(np.prod(shape))).reshape(-1, *shape)
    rng = np.random.default_rng(0)
    trials = [rng.normal(0, spread, shape) for spread in TRIAL_SPREADS]
    answers = []
    for actions in (np.zeros(shape), *units, *-units, *trials):
        candidates = solution.candidates(_with_actions(run, actions), nudge)
        if not candidates:
            return None
        answers.append([np.array(candidates[0].normals), *candidates[0].result])
    if any(layout_of(answer) != layout_of(answers[0]) for answer in answers):
        return None
    # The sizes that the checks' tolerances are relative to, beside a number's own.
    floors = [answers[0][0][1].min(), *[run.tape.largest_reward] * (len(answers[0]) - 1)]
    normals, *parts = (
        _coefficients(np.array([answer[k].ravel() for answer in answers]), trials, floor)
        for k, floor in enumerate(floors)
    )
    if normals is None:
        return None
    result = [[stored_layout(like), rows] for like, rows in zip(answers[0][1:], parts, strict=True)]
    return {"normals": normals, "result": None if None in parts else result}


def tests_result(entry: dict[str, Any] | None) -> bool:
    """Return whether the entry has a result, and one that the actions change."""
    parts = entry["result"] if entry else None
    return any(np.any(rows[1:]) for _, rows in parts or ())


def _coefficients(
    values: np.ndarray, trials: Sequence[np.ndarray], floor: float
) -> list[list[float]] | None:
    """Return the quadratic's coefficients, or None if it misses a trial.

    `values` has a row for zero actions, for each unit, for its opposite, and for each trial.
    """
    constant, tried = values[0], values[-len(trials) :]
    with np.errstate(all="ignore"):
        changes = np.where(values == constant, 0.0, values - constant)  # a bound may be infinite
        up, down = np.split(changes[1 : -len(trials)], 2)
        rows = np.vstack([constant, (up - down) / 2, (up + down) / 2])
        predicted = np.array([evaluate(rows, actions) for actions in trials])
        allowed = SHARE_OF_TOLERANCE * rounding(0) * (np.abs(tried) + floor)
    if np.isnan(rows).any() or differing(predicted, tried, allowed).any():
        return None
    return [[float(f"{number:.10g}") for number in row] for row in rows.tolist()]


def _with_actions(run: Run, actions: np.ndarray) -> Run:
    rows = iter(actions.tolist())
    log = [entry if entry == RESET else next(rows) for entry in run.outcome.log]
    return replace(run, outcome=Outcome(log=log))
