"""Names that are guessed from an error's text and from the student's source.

They only word a message. No reference has been shown to account for them, so they move no point.
"""

from __future__ import annotations

import re

from ..checks import Check, Finding
from ..checks.actions import Actions
from ..course.stubs import stub
from ..course.trial import ExerciseTrial
from ..general_mistakes import GLOBAL_ENV, OLD_GYM_RESET, OLD_GYM_STEP, SEED_INSIDE_FUNCTION
from ..sandbox.calls import Fault

# Python and numpy give these two errors no type or attribute of their own, only their text.
_FOUR_FROM_STEP = re.compile(r"too many values to unpack \(expected [34]\b")
_PAIR_AS_STATE = re.compile(r"only integers, slices|unhashable type: 'dict'|not '?tuple")
# These are looked for in the student's source.
_WHOLE_STEP = re.compile(r"^[ \t]*\w+ *= *[\w.]{1,80}\.step\(", re.M)
_BARE_RESET = re.compile(
    r"^[ \t]*[\w.]+(?:: *\w+)? *= *(?:int\()?[\w.]{1,80}\.reset\([^()\n]{0,99}\)\)? {0,40}(#|;|$)",
    re.M,
)
_MAKES_ENV = re.compile(r"^(\w+) *= *gym\w*\.make\(", re.M)
_FIXED_SEED = re.compile(r"^[ \t][^#\n]*\b(seed|default_rng|RandomState|Random)\([^)]", re.M)


def guess_from_source(trial: ExerciseTrial, check: Check, finding: Finding) -> str | None:
    """Return the mistake of conduct that the error and the student's source point to."""
    fault = finding.run and finding.run.outcome.fault
    if fault and (name := _guess_from_fault(fault, trial.source)):
        return name
    # Code that got as far as a wrong value did play in the environment that it was given.
    played = finding.disagreement and not finding.mistake
    if finding.run and finding.run.plays and trial.runner.global_envs and not played:
        return GLOBAL_ENV
    # Code that never draws repeats itself too, so a seed is blamed only where one is in sight.
    if played and isinstance(check, Actions) and check.repeats_itself(trial):
        given = {line.strip() for line in stub(trial.exercise).split("\n")}
        own = [line for line in trial.source.split("\n") if line.strip() not in given]
        return SEED_INSIDE_FUNCTION if any(map(_FIXED_SEED.search, own)) else None
    return None


def _guess_from_fault(fault: Fault, source: str) -> str | None:
    unpacks_step = ".step(" in fault.code or _WHOLE_STEP.search(source)
    if unpacks_step and _FOUR_FROM_STEP.search(fault.error_text):
        return OLD_GYM_STEP
    if _PAIR_AS_STATE.search(fault.error_text) and _BARE_RESET.search(source):
        return OLD_GYM_RESET
    # The name was never defined, or the top-level line that makes the environment failed.
    name = fault.missing_name if fault.error_type == NameError.__name__ else None
    if name and (name.startswith("env") or name in _MAKES_ENV.findall(source)):
        return GLOBAL_ENV
    return None
