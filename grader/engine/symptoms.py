"""Names that are guessed from an error's text and from the student's source.

They only word a message. No reference has been shown to account for them, so they move no point.
"""

from __future__ import annotations

import re

from ..checks import Check, Finding, Trial
from ..checks.actions import Actions
from ..course.stubs import stub

_FOUR_FROM_STEP = re.compile(r"too many values to unpack \(expected [34]\b")
_WHOLE_STEP = re.compile(r"^[ \t]*\w+ *= *[\w.]{1,80}\.step\(", re.M)
_BARE_RESET = re.compile(
    r"^[ \t]*[\w.]+(?:: *\w+)? *= *(?:int\()?[\w.]{1,80}\.reset\([^()\n]{0,99}\)\)? {0,40}(#|;|$)",
    re.M,
)
_PAIR_AS_STATE = re.compile(r"only integers, slices|unhashable type: 'dict'|not '?tuple")
# The name is missing, or the top-level line that makes the environment failed.
_NO_GLOBAL_ENV = re.compile(r"name 'env\w*' is not defined|, line \d+: \w+ *= *gym\w*\.make\(")
_FIXED_SEED = re.compile(r"^[ \t][^#\n]*\b(seed|default_rng|RandomState|Random)\([^)]", re.M)


def guess_from_source(trial: Trial, check: Check, finding: Finding) -> str | None:
    """Return the mistake of conduct that the error and the student's source point to."""
    if finding.run and finding.run.outcome.fault:
        message = finding.run.outcome.fault.message
        cause = message.partition("\n")[0]
        if _FOUR_FROM_STEP.search(cause) and (
            ".step(" in message or _WHOLE_STEP.search(trial.source)
        ):
            return "old-gym-step"
        if _PAIR_AS_STATE.search(cause) and _BARE_RESET.search(trial.source):
            return "old-gym-reset"
        if _NO_GLOBAL_ENV.search(cause):
            return "global-env"
    # Code that got as far as a wrong value did play in the environment that it was given.
    played = finding.disagreement and not finding.mistake
    if finding.run and finding.run.plays and trial.runner.global_envs and not played:
        return "global-env"
    # Code that never draws repeats itself too, so a seed is blamed only where one is in sight.
    if played and isinstance(check, Actions) and check.repeats_itself(trial):
        given = {line.strip() for line in stub(trial.exercise).split("\n")}
        own = [line for line in trial.source.split("\n") if line.strip() not in given]
        return "seed-inside-function" if any(map(_FIXED_SEED.search, own)) else None
    return None
