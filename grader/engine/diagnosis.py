"""Names a failure's cause where it can be told. A wrong name is worse than none."""

from __future__ import annotations

import re

from ..checks import Check, Finding, Trial
from .answer_key import AnswerKey

# How much better than any other a mistake must fit the actions, in log likelihood.
CLEAR_LEAD = 3.0

_FOUR_FROM_STEP = re.compile(r"too many values to unpack \(expected 4")
_BARE_RESET = re.compile(
    r"^\s*\w+\s*=\s*(?:int\()?[\w.]*env\w*\.reset\([^()]*\)\)?\s*(#.*)?$", re.M
)
_PAIR_AS_STATE = re.compile(r"only integers, slices|unhashable type: 'dict'|not '?tuple")
_NO_GLOBAL_ENV = re.compile(r"name '(env\w*)' is not defined")


def diagnose(trial: Trial, check: Check, finding: Finding, key: AnswerKey) -> str | None:
    if finding.run and finding.run.outcome.fault:
        cause = finding.run.outcome.fault.message.partition("\n")[0]
        if _FOUR_FROM_STEP.search(cause) and ".step(" in finding.run.outcome.fault.message:
            return "old-gym-step"
        if _PAIR_AS_STATE.search(cause) and _BARE_RESET.search(trial.source):
            return "old-gym-reset"
        if _NO_GLOBAL_ENV.search(cause):
            return "global-env"
    if finding.run and "env" in finding.run.case and trial.runner.global_envs:
        return "global-env"
    return (finding.disagreement and _known_mistake(trial, check, key)) or finding.mistake


def _known_mistake(trial: Trial, check: Check, key: AnswerKey) -> str | None:
    """The mistake under which the student's code would have passed this check."""
    fits: dict[str, float] = {}
    for name, mistake in key.mistakes(check.sign):
        try:
            fit = check.fit(trial, mistake, key.right)
        except Exception:  # mistaken code may crash on experience that it would never have had
            continue
        if fit is not None:
            fits[name] = max(fit, fits.get(name, fit))
    ranked = sorted(fits, key=lambda name: -fits[name])
    if check.statistical and ranked[1:] and fits[ranked[0]] - fits[ranked[1]] < CLEAR_LEAD:
        return None
    return ranked[0] if ranked else None
