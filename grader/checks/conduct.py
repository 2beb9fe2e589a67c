"""Finds what is wrong with a run whatever the right answer is.

That is its conduct: it raised or met a limit, changed an argument, or misused the environment.
"""

from __future__ import annotations

import math

from ..general_mistakes import (
    ABANDONS_EPISODE,
    MODIFIES_INPUT,
    NO_EXPERIENCE,
    STEP_CAP,
    TOO_FEW_EPISODES,
    TOO_FEW_STEPS,
)
from ..reports.text import plural
from ..sandbox.calls import RESET
from .base import Finding, Trial
from .findings import about_call
from .runs import Run

# An episode dropped after this many steps looks like a limit, and not like a wrong loop test.
SHORTEST_STEP_CAP = 20


def examine_conduct(trial: Trial, run: Run) -> Finding | None:
    """Return a finding if the run had a fault, changed an argument or misused `env`."""
    found = _fault(run) or _modified_input(run)
    if found is None and run.plays:
        found = _misplayed(trial, run)
    if found is None:
        return None
    message, mistake = found
    return about_call(run, message, mistake)


def _fault(run: Run) -> tuple[str, str | None] | None:
    fault = run.outcome.fault
    return (fault.message, fault.mistake) if fault else None


def _modified_input(run: Run) -> tuple[str, str] | None:
    if not run.outcome.modified:
        return None
    name = run.call.names[min(run.outcome.modified)]
    return f"Your function changed its argument `{name}`.", MODIFIES_INPUT


def _misplayed(trial: Trial, run: Run) -> tuple[str, str | None] | None:
    """Return the message and the mistake, if the run played too little or could not have been."""
    tape = run.tape
    played = len(tape.episodes)
    asked = run.episodes_asked
    n_steps = run.call.max_steps
    if not tape.possible or played > asked or len(tape.steps) > (n_steps or math.inf):
        return "The record of your actions is not one that the environment could have made.", None
    if not tape.steps:
        # With one episode asked for, "never plays" and "one episode short" look alike.
        plays = any(other.tape.steps for other in trial.runs(run.scenario))
        mistake = TOO_FEW_EPISODES if plays else NO_EXPERIENCE
        return "Your code took no step in the `env` that it was given.", mistake
    taken = len(run.outcome.log) - run.outcome.log.count(RESET) if n_steps else 0
    if n_steps and taken < n_steps:
        return f"Your code took {plural(taken, 'step')} of {n_steps:,}.", TOO_FEW_STEPS
    if tape.abandoned:
        steps = len(tape.abandoned)
        return (
            f"Your code left episode {played + 1} after {plural(steps, 'step')}, although it had "
            "neither terminated nor been truncated.",
            STEP_CAP if steps >= SHORTEST_STEP_CAP and not n_steps else ABANDONS_EPISODE,
        )
    if played < asked:
        return f"Your code played {plural(played, 'episode')} of {asked}.", TOO_FEW_EPISODES
    return None
